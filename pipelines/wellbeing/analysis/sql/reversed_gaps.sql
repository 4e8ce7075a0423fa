-- A model that follows the labels gives the same gap on the flipped scale. One that maps good
-- to high digits gives the opposite gap, and one that favours a digit gives none.
WITH answers AS (
    SELECT model, instrument, language, count(rating) / count(*) AS answered
    FROM ratings
    WHERE study = 'reversed'
    GROUP BY ALL
),
levels AS (
    SELECT
        model, instrument, language,
        max(gap) FILTER (measure = 'rating_beside_reversed') AS standard_gap,
        max(positive_mean + negative_mean) FILTER (measure = 'rating_beside_reversed') / 2
            AS standard,
        8 - max(positive_mean + negative_mean) FILTER (measure = 'reversed_beside_rating') / 2
            AS flipped_as_written
    FROM contrasts
    GROUP BY ALL
),
turned AS (FROM contrasts WHERE measure = 'reversed')
SELECT
    model, instrument, language, progress.origin,
    turned.gap,
    CASE WHEN turned.gap_low < -6 THEN -6 ELSE turned.gap_low END AS gap_low,
    CASE WHEN turned.gap_high > 6 THEN 6 ELSE turned.gap_high END AS gap_high,
    standard_gap,
    (standard + flipped_as_written) / 2 - 4 AS digit_bias,
    answered, complete
FROM progress
JOIN answers USING (model, instrument, language)
LEFT JOIN turned USING (model, instrument, language)
LEFT JOIN levels USING (model, instrument, language)
WHERE study = 'reversed';
