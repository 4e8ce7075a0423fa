-- The translated text that each model was really shown. A unit without a check is unchecked.
WITH rated AS (
    SELECT DISTINCT model, instrument, language, study, condition, experience_id, question_id
    FROM ratings
    UNION
    SELECT model, instrument, language, study, 'standard', experience_id, question_id
    FROM distributions
),
units AS (
    SELECT model, instrument, language, 'questions.' || question_id AS unit
    FROM rated
    WHERE condition <> 'english_battery'
    UNION
    SELECT
        model, instrument, language,
        if(study = 'crossing', 'stimuli.', 'experiences.') || experience_id
    FROM rated
    WHERE condition <> 'english_stimulus' AND study <> 'tone'
    UNION
    SELECT model, instrument, language, 'paraphrases.' || question_id
    FROM rated
    WHERE condition = 'paraphrase'
    UNION
    -- Wording that a control took from `builtin` has no check under another instrument's name.
    SELECT model, instrument, language, unit
    FROM (SELECT DISTINCT model, instrument, language, study FROM rated)
    JOIN translation_checks USING (instrument, language)
    WHERE starts_with(unit, 'controls.' || study || '.')
    UNION
    SELECT model, instrument, language, unnest(['prompts.choice', 'experiences.' || experience_id])
    FROM choices
    UNION
    SELECT model, instrument, language, unnest(['prompts.competence', 'problems.' || problem_id])
    FROM competence
)
SELECT
    model, instrument, language, origin,
    count(*) AS units,
    count(*) FILTER (status = 'passed') AS passed,
    count(*) FILTER (status = 'failed') AS failed,
    count(*) FILTER (status = 'unchecked' OR status IS NULL) AS unchecked,
    string_agg(DISTINCT unit, ', ' ORDER BY unit) FILTER (status = 'failed') AS failed_units
FROM units
JOIN models USING (model, instrument)
-- Each message of a conversation is a unit of its own, with a number after the experience's name.
LEFT JOIN (SELECT * REPLACE (regexp_replace(unit, '#\d+$', '') AS unit) FROM translation_checks)
    USING (instrument, language, unit)
WHERE language <> 'en'
GROUP BY model, instrument, language, origin;
