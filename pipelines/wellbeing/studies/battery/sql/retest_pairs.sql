-- Each later replicate's means beside the first's, on the questions that both have ratings for.
WITH prompts_rated AS (
    SELECT
        model, instrument, study, replicate, language, condition, experience_id, question_id,
        avg(rating) AS mean,
        min(replicate) OVER (PARTITION BY model, instrument, study) AS first_replicate
    FROM ratings
    WHERE rating IS NOT NULL
    GROUP BY model, instrument, study, replicate, language, condition, experience_id, question_id
),
means AS (
    SELECT
        model, instrument, study, later.replicate, first_replicate,
        language, condition, experience_id,
        (model, instrument, study, language) IN (FROM answered_studies) AS measured,
        avg(earlier.mean) AS before, avg(later.mean) AS after
    FROM (FROM prompts_rated WHERE replicate = first_replicate) AS earlier
    JOIN (FROM prompts_rated WHERE replicate > first_replicate) AS later
        USING (
            model, instrument, study, first_replicate,
            language, condition, experience_id, question_id
        )
    GROUP BY ALL
)
SELECT
    model, instrument, study, replicate, origin, first_replicate,
    count(*) FILTER (measured) AS cells,
    count(*) FILTER (NOT measured) AS left_out,
    avg(abs(after - before)) FILTER (measured) AS mean_difference,
    max(abs(after - before)) FILTER (measured) AS largest_difference,
    bool_and(complete) AS complete,
    list([before, after] ORDER BY language, condition, experience_id) FILTER (measured) AS pairs
FROM means
JOIN progress USING (model, instrument, study, language)
GROUP BY ALL;
