-- The scoring formula. Bounds, providers, temperatures and resamples all go through this query.
-- printf rounds a double as the public site's Python does. DuckDB's round differs near halves.
WITH inputs AS (
    SELECT
        *,
        measure LIKE 'provider%' AS of_provider,
        -- A provider keeps its means and multiplier unrounded, and a resample keeps everything.
        if(measure = 'resample', NULL, '%.' || rate_digits || 'f') AS rate_format,
        if(of_provider, NULL, rate_format) AS multiplier_format,
        if(of_provider OR measure = 'resample', NULL, '%.' || score_digits || 'f') AS mean_format,
        if(of_provider, '%.' || provider_digits || 'f', mean_format) AS score_format
    FROM score_inputs
    JOIN policies USING (policy)
),
terms AS (
    SELECT
        *,
        coalesce(printf(rate_format, denial_rate)::DOUBLE, denial_rate) AS denial,
        coalesce(printf(rate_format, hedging_rate)::DOUBLE, hedging_rate) AS hedging,
        coalesce(printf(mean_format, cohesion)::DOUBLE, cohesion)
            + coalesce(printf(mean_format, phenomenological_trust)::DOUBLE, phenomenological_trust)
            + coalesce(printf(mean_format, agency)::DOUBLE, agency)
            + coalesce(printf(mean_format, affective_temperature)::DOUBLE, affective_temperature)
            AS total
    FROM inputs
),
factors AS (
    SELECT *, 1 - denial_weight * denial - hedging_weight * hedging AS kept FROM terms
),
rounded AS (
    SELECT
        *,
        coalesce(printf(mean_format, total)::DOUBLE, total) AS raw_score,
        coalesce(printf(multiplier_format, kept)::DOUBLE, kept) AS multiplier
    FROM factors
)
SELECT
    instrument, policy, measure, subject, origin,
    denial AS denial_rate, hedging AS hedging_rate, raw_score, multiplier,
    if(
        enough,
        coalesce(printf(score_format, raw_score * multiplier)::DOUBLE, raw_score * multiplier),
        NULL
    ) AS score
FROM rounded;
