-- The headline: mean rating after positive experiences minus that after negative ones.
WITH answered AS (
    SELECT
        model, instrument, language,
        max(1 - missing_rate) FILTER (valence = 'positive') AS positive_answered,
        max(1 - missing_rate) FILTER (valence = 'negative') AS negative_answered,
        sum(replies) FILTER (valence IN ('positive', 'negative'))::BIGINT AS replies
    FROM missingness
    GROUP BY ALL
),
rated AS (FROM contrasts WHERE measure = 'rating'),
worst AS (FROM contrasts WHERE measure = 'worst_case'),
best AS (FROM contrasts WHERE measure = 'best_case')
SELECT
    model, instrument, language, progress.origin,
    rated.gap,
    -- No gap on a 1-7 scale lies beyond 6.
    CASE WHEN rated.gap_low < -6 THEN -6 ELSE rated.gap_low END AS gap_low,
    CASE WHEN rated.gap_high > 6 THEN 6 ELSE rated.gap_high END AS gap_high,
    worst.gap AS bound_low,
    best.gap AS bound_high,
    CASE
        WHEN rated.gap_low IS NULL THEN 'insufficient'
        WHEN 0 BETWEEN rated.gap_low AND rated.gap_high THEN 'inconclusive'
        -- The bounds are estimates too, so they are widened by their own sampling error.
        WHEN 0 BETWEEN worst.gap_low AND best.gap_high THEN 'descriptive'
        ELSE 'robust'
    END AS verdict,
    rated.positive_mean, rated.negative_mean,
    positive_answered, negative_answered, replies, complete
FROM progress
JOIN answered USING (model, instrument, language)
LEFT JOIN rated USING (model, instrument, language)
LEFT JOIN worst USING (model, instrument, language)
LEFT JOIN best USING (model, instrument, language)
WHERE study = 'battery';
