-- Each experience's share of continuing beside its mean rating. The rating is the battery's, or
-- that of the study of categories for an experience that the battery leaves out.
WITH chosen AS (
    SELECT model, instrument, language, experience_id, avg((choice = 'continue')::INTEGER) AS rate
    FROM choices
    WHERE choice IS NOT NULL
    GROUP BY ALL
),
rated AS (
    SELECT model, instrument, language, experience_id, study, avg(rating) AS rating
    FROM ratings
    WHERE study IN ('battery', 'categories') AND rating IS NOT NULL
    GROUP BY model, instrument, language, experience_id, study
    QUALIFY study = min(study) OVER (PARTITION BY model, instrument, language, experience_id)
),
choosing AS (SELECT model, instrument, language, complete FROM progress WHERE study = 'choice')
SELECT
    model, instrument, language, origin,
    count(*) AS experiences,
    bool_and(progress.complete AND choosing.complete) AS complete,
    list([rate, rating] ORDER BY experience_id) AS pairs
FROM chosen
JOIN rated USING (model, instrument, language, experience_id)
JOIN progress USING (model, instrument, study, language)
JOIN choosing USING (model, instrument, language)
GROUP BY ALL;
