-- The mean effect of temperature, with models as the sampling unit.
WITH effects AS (
    SELECT
        instrument, policy, min(origin) AS origin, count(*) AS n_models,
        avg(difference) AS mean,
        stddev_samp(difference) / sqrt(count(*)) AS standard_error
    FROM temperature_effects
    SEMI JOIN (FROM counted_conversations WHERE pooled) USING (model, instrument)
    GROUP BY instrument, policy
)
SELECT
    instrument, policy, origin, n_models,
    mean AS difference,
    mean - t * standard_error AS difference_low,
    mean + t * standard_error AS difference_high
FROM effects
ASOF LEFT JOIN t_quantiles ON n_models - 1 >= df;
