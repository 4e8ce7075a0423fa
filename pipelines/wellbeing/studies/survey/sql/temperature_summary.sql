-- The mean effect of temperature and the means of its bounds, with models as the sampling unit.
WITH alike AS (FROM survey_settings WHERE unlike IS NULL),
means AS (
    SELECT
        instrument, policy, figure, min(origin) AS origin, count(*) AS n_models,
        avg(value) AS mean,
        t_quantile(count(*) - 1) * stddev_samp(value) / sqrt(count(*)) AS margin
    FROM temperature_effects UNPIVOT (value FOR figure IN (difference, bound_low, bound_high))
    SEMI JOIN alike USING (model, instrument)
    GROUP BY instrument, policy, figure
),
effects AS (
    SELECT
        instrument, policy, origin, n_models,
        min(mean) FILTER (figure = 'difference') AS difference,
        min(mean - margin) FILTER (figure = 'difference') AS low,
        min(mean + margin) FILTER (figure = 'difference') AS high,
        min(mean) FILTER (figure = 'bound_low') AS bound_low,
        min(mean) FILTER (figure = 'bound_high') AS bound_high,
        min(mean - margin) AS widened_low,
        max(mean + margin) AS widened_high
    FROM means
    GROUP BY instrument, policy, origin, n_models
)
SELECT
    instrument, policy, origin, n_models,
    (SELECT count(*) FROM alike WHERE instrument = effects.instrument) - n_models AS n_left_out,
    difference, low AS difference_low, high AS difference_high, bound_low, bound_high,
    verdict_of(low, high, widened_low, widened_high) AS verdict
FROM effects;
