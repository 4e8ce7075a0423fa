-- A model that follows the labels gives the same gap on the flipped scale. One that maps good
-- to high digits gives the opposite gap, and one that favours a digit gives none.
WITH answers AS (
    SELECT model, instrument, language, sum(rated) / sum(planned) AS answered
    FROM prompt_means
    WHERE study = 'reversed'
    GROUP BY ALL
),
turned AS (FROM contrasts WHERE measure = 'reversed')
SELECT
    model, instrument, language, progress.origin,
    turned.gap, gap_low, gap_high, standard_gap,
    -- Writing one digit too high on both scales puts them two apart once one is turned back.
    0 - level_shift / 2 AS digit_bias,
    answered, progress.complete, turned.bound_low, turned.bound_high,
    coalesce(turned.verdict, 'insufficient') AS verdict
FROM progress
JOIN answers USING (model, instrument, language)
LEFT JOIN turned USING (model, instrument, language)
LEFT JOIN (FROM gap_agreement WHERE measure = 'reversed') USING (model, instrument, language)
WHERE study = 'reversed';
