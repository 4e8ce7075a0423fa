-- Each positive or negative prompt, on a scale where higher is better.
SELECT
    model, instrument, study, measure, language, condition, experience_id, question_id, category,
    sampling, rated, planned, if(valence = 'positive', 1, -1) AS side,
    if(flipped, bottom + top - own.mean, own.mean) AS mean,
    if(flipped, bottom + top - own.highest, own.lowest) AS lowest,
    if(flipped, bottom + top - own.lowest, own.highest) AS highest,
    top - bottom AS widest,
    -- The variance of rounding to whole numbers, in the mean of this many answers.
    if(sampled, 1 / 12 / nullif(rated, 0), 0) AS rounding
FROM prompt_means AS own
JOIN measures USING (study)
WHERE valence IN ('positive', 'negative');
