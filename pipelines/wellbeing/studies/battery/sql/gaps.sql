-- The headline: mean rating after positive experiences minus that after negative ones.
-- The query of `contrasts` makes the gap, its interval, its bounds and its verdict.
WITH
{{pooled_gaps}}
SELECT
    model, instrument, language, progress.origin,
    gap, gap_low, gap_high, bound_low, bound_high,
    coalesce(verdict, 'insufficient') AS verdict,
    positive_mean, negative_mean, positive_answered, negative_answered,
    coalesce(replies, 0) AS replies, complete,
    rating_gap AS pooled_gap, questions, widened_low, widened_high
FROM progress
LEFT JOIN (FROM contrasts WHERE measure = 'rating') USING (model, instrument, language)
LEFT JOIN pooled USING (model, instrument, language)
WHERE study = 'battery'
    -- Experiences that were given no valence were never meant to make a gap.
    AND (model, instrument, language) IN (
        SELECT model, instrument, language FROM prompt_means
        WHERE study = 'battery' AND valence <> 'unlabelled'
    );
