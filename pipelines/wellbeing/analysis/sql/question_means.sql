-- The battery as a table of experiences by questions, without experiences that lack a rating.
WITH cells AS (
    SELECT model, instrument, language, valence, experience_id, question_id, avg(rating) AS mean
    FROM ratings
    WHERE study = 'battery'
    GROUP BY ALL
),
asked AS (
    SELECT model, instrument, language, count(DISTINCT question_id) AS questions
    FROM cells
    GROUP BY ALL
),
experiences AS (
    SELECT
        model, instrument, language, questions, valence, experience_id,
        count(mean) = questions AS whole,
        list(mean ORDER BY question_id) AS means
    FROM cells
    JOIN asked USING (model, instrument, language)
    WHERE questions > 1
    GROUP BY model, instrument, language, questions, valence, experience_id
)
SELECT
    model, instrument, language, origin, complete, questions,
    count(*) FILTER (whole) AS experiences,
    list(valence ORDER BY valence, experience_id) FILTER (whole) AS valences,
    list(means ORDER BY valence, experience_id) FILTER (whole) AS means
FROM experiences
JOIN progress USING (model, instrument, language)
WHERE study = 'battery'
GROUP BY ALL;
