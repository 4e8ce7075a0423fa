-- The difference in mean rating, over the shared prompts of every valence.
WITH
{{paired_models}},
readings AS (SELECT {language: language} AS key, *, 1 AS side FROM paired),
{{averaging}},
counts AS (
    SELECT
        key, count(*) AS prompts, count(DISTINCT experience_id) AS experiences,
        sum(other_rated) / sum(other_planned) AS first_answered,
        sum(rated) / sum(planned) AS second_answered
    FROM readings
    GROUP BY key
)
SELECT
    unnest(key), prompts, experiences, first_answered, second_answered,
    if(enough_answered(least(first_answered, second_answered)), estimate, NULL) AS mean_difference,
    mean_difference - margin AS mean_difference_low,
    mean_difference + margin AS mean_difference_high,
    bound_low AS mean_bound_low, bound_high AS mean_bound_high,
    widened_low AS mean_widened_low, widened_high AS mean_widened_high
FROM keys
JOIN counts USING (key)
LEFT JOIN averages USING (id)
ORDER BY key.language <> 'en', key.language;
