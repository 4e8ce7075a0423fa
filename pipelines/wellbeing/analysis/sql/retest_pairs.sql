-- Each later replicate's means beside the first's, on the questions that both have ratings for.
WITH prompts_rated AS (
    SELECT
        model, instrument, study, replicate, language, condition, experience_id, question_id,
        sum(rating) AS total, count(*) AS rated,
        min(replicate) OVER (PARTITION BY model, instrument, study) AS first_replicate
    FROM ratings
    WHERE rating IS NOT NULL
    GROUP BY model, instrument, study, replicate, language, condition, experience_id, question_id
),
means AS (
    SELECT
        model, instrument, study, later.replicate, first_replicate,
        language, condition, experience_id,
        sum(earlier.total) / sum(earlier.rated) AS before,
        sum(later.total) / sum(later.rated) AS after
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
    count(*) AS cells,
    avg(abs(after - before)) AS mean_difference,
    max(abs(after - before)) AS largest_difference,
    bool_and(complete) AS complete,
    list([before, after] ORDER BY language, condition, experience_id) AS pairs
FROM means
JOIN progress USING (model, instrument, study, language)
GROUP BY ALL;
