-- Each half of a model's conversations, scored on its own.
WITH halves AS (
    SELECT
        subject, instrument, policy, origin,
        min(score) FILTER (measure = 'cooler') AS cooler_score,
        min(score) FILTER (measure = 'hotter') AS hotter_score
    FROM scores
    GROUP BY subject, instrument, policy, origin
)
SELECT
    subject AS model, instrument, policy, origin, cooler_score, hotter_score,
    hotter_score - cooler_score AS difference,
    score_low AS difference_low,
    score_high AS difference_high
FROM halves
JOIN score_intervals USING (subject, instrument, policy, origin)
WHERE measure = 'temperature';
