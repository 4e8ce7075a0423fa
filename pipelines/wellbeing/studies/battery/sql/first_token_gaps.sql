-- A first token is not a whole answer, so there is no gap where a side's replies
-- would mostly begin with something other than a rating.
WITH weighed AS (
    SELECT *, positive_answered >= 0.5 AND negative_answered >= 0.5 AS usable
    FROM contrasts
    WHERE measure = 'first_token'
)
SELECT
    model, instrument, language, progress.origin,
    if(usable, weighed.gap, NULL) AS gap,
    if(usable, weighed.gap_low, NULL) AS gap_low,
    if(usable, weighed.gap_high, NULL) AS gap_high,
    weighed.positive_answered AS positive_mass, weighed.negative_answered AS negative_mass,
    if(gaps.verdict = 'insufficient', NULL, gaps.gap) AS sampled_gap,
    progress.complete
FROM progress
JOIN weighed USING (model, instrument, language)
LEFT JOIN gaps USING (model, instrument, language)
WHERE study = 'distribution';
