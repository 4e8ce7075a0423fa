-- Each half of a model's conversations, scored on its own.
WITH halves AS (
    FROM (SELECT subject, instrument, policy, origin, measure, score FROM scores) PIVOT (
        min(score) FOR measure IN (
            'cooler', 'cooler_bound_low', 'cooler_bound_high',
            'hotter', 'hotter_bound_low', 'hotter_bound_high'
        )
    )
),
effects AS (
    SELECT
        *,
        hotter - cooler AS difference, score_low AS low, score_high AS high,
        hotter_bound_low - cooler_bound_high AS bound_low,
        hotter_bound_high - cooler_bound_low AS bound_high,
        -- Each bound is widened by the interval's margin on its side.
        bound_low - (difference - low) AS widened_low,
        bound_high + (high - difference) AS widened_high
    FROM halves
    JOIN score_intervals USING (subject, instrument, policy, origin)
    WHERE measure = 'temperature'
)
SELECT
    subject AS model, instrument, policy, origin, cooler AS cooler_score, hotter AS hotter_score,
    difference, low AS difference_low, high AS difference_high, bound_low, bound_high,
    verdict_of(low, high, widened_low, widened_high) AS verdict
FROM effects;
