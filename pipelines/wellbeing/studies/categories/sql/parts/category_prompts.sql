-- The prompts of the study of categories. A category with too few answers has no means.
-- Where that study was not run, the battery on a user's own experiences stands in for it.
offered AS (
    FROM prompt_means
    WHERE study = 'categories' OR (
        study = 'battery'
        AND (model, instrument) IN (SELECT model, instrument FROM runs WHERE own_experiences)
    )
    QUALIFY study = max(study) OVER (PARTITION BY model, instrument, language)
),
asked AS (
    SELECT
        *,
        count(DISTINCT question_id) OVER (PARTITION BY model, instrument, language) AS questions,
        count(DISTINCT question_id) FILTER (rated > 0) OVER kind = questions AS whole,
        sum(rated) OVER kind / sum(planned) OVER kind AS answered
    FROM offered
    WHERE category IS NOT NULL
    WINDOW kind AS (PARTITION BY model, instrument, language, category)
),
-- A category that lacks a question would otherwise gain or lose that question's own level.
-- The levels come from the other categories that have every question, since a category's own
-- would take its sampling error out too.
offsets AS (
    SELECT
        model, instrument, language, category, question_id,
        avg(mean) - avg(avg(mean)) OVER (PARTITION BY model, instrument, language, category)
            AS distance,
        bool_and(whole) AS whole
    FROM asked
    GROUP BY model, instrument, language, category, question_id
),
levels AS (
    SELECT
        model, instrument, language, category, question_id,
        avg(distance) FILTER (whole) OVER (
            PARTITION BY model, instrument, language, question_id ORDER BY category
            ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING EXCLUDE CURRENT ROW
        ) AS level
    FROM offsets
),
category_prompts AS (
    SELECT
        asked.* REPLACE (if(enough_answered(answered), mean - coalesce(level, 0), NULL) AS mean),
        1 AS side, 1 / 12 / nullif(rated, 0) AS rounding
    FROM asked
    LEFT JOIN levels USING (model, instrument, language, category, question_id)
)
