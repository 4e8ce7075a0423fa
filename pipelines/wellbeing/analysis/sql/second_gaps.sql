-- Each second measure of the gap beside the battery's, both on the prompts that the two share.
WITH measures AS (
    SELECT model, instrument, language, origin, 'reversed' AS second, complete
    FROM reversed_gaps
    UNION ALL
    SELECT model, instrument, language, origin, 'first_token', complete
    FROM first_token_gaps
    WHERE gap IS NOT NULL
)
SELECT
    model, instrument, language, measures.origin, second AS measure,
    other.gap, standard.gap AS standard_gap, other.gap - standard.gap AS difference,
    measures.complete AND gaps.complete AS complete
FROM measures
JOIN gaps USING (model, instrument, language)
JOIN contrasts AS other USING (model, instrument, language)
JOIN contrasts AS standard USING (model, instrument, language)
WHERE other.measure = second || '_beside_rating'
    AND standard.measure = 'rating_beside_' || second
    AND other.gap IS NOT NULL AND standard.gap IS NOT NULL;
