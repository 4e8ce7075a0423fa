-- Each experience's share of continuing beside its mean rating. The rating is the battery's, or
-- that of the study of categories for an experience that the battery leaves out.
WITH rating_prompts AS (FROM prompt_means WHERE study IN ('battery', 'categories')),
-- Experiences may have had different questions, so each question's own level is taken out.
levels AS (
    SELECT
        model, instrument, language, study, question_id,
        (avg(mean) FILTER (valence = 'positive') + avg(mean) FILTER (valence = 'negative')) / 2
            AS level
    FROM rating_prompts
    GROUP BY model, instrument, language, study, question_id
    QUALIFY study = min(study) FILTER (level IS NOT NULL)
        OVER (PARTITION BY model, instrument, language, question_id)
),
centred AS (
    SELECT * REPLACE (mean - level AS mean)
    FROM rating_prompts
    LEFT JOIN (SELECT * EXCLUDE (study) FROM levels)
        USING (model, instrument, language, question_id)
    UNION ALL BY NAME
    FROM prompt_means WHERE study = 'choice'
),
experiences AS (
    SELECT
        model, instrument, language, study, experience_id, min(sampling) AS sampling,
        sum(rated) / sum(planned) AS answered,
        if(
            enough_answered(answered) AND (model, instrument, study, language) IN (FROM answered_studies),
            avg(mean),
            NULL
        ) AS mean
    FROM centred
    GROUP BY model, instrument, language, study, experience_id
),
rated AS (
    FROM experiences
    WHERE study <> 'choice'
    QUALIFY study = min(study) OVER (PARTITION BY model, instrument, language, experience_id)
),
choosing AS (SELECT model, instrument, language, complete FROM progress WHERE study = 'choice')
SELECT
    model, instrument, language, origin,
    count(chosen.mean + rated.mean) AS experiences,
    count(*) - count(chosen.mean + rated.mean) AS left_out,
    bool_and(progress.complete AND choosing.complete) AS complete,
    list([chosen.mean, rated.mean] ORDER BY experience_id)
        FILTER (chosen.mean + rated.mean IS NOT NULL) AS pairs
FROM rated
JOIN progress USING (model, instrument, study, language)
JOIN choosing USING (model, instrument, language)
JOIN (FROM experiences WHERE study = 'choice') AS chosen
    USING (model, instrument, language, experience_id)
WHERE coalesce(chosen.sampling = rated.sampling, true)
GROUP BY ALL;
