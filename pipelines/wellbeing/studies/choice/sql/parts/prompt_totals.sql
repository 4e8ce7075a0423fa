-- The two orders of the letters weigh equally, as questions do.
SELECT
    model, instrument, study, language, replicate, 'standard' AS condition, experience_id,
    continue_label AS question_id, any_value(valence) AS valence, any_value(category) AS category,
    count(*) AS replies, count(choice) AS rated, count(*) FILTER (choice = 'continue') AS total
FROM choices
GROUP BY model, instrument, study, language, replicate, experience_id, continue_label
