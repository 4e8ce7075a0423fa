-- The battery as a table of experiences by questions, without experiences that lack a rating.
WITH asked AS (
    SELECT model, instrument, language, count(DISTINCT question_id) AS questions
    FROM prompt_means
    WHERE study = 'battery'
    GROUP BY ALL
),
experiences AS (
    SELECT
        model, instrument, language, questions, valence, experience_id,
        count(mean) = questions AS whole,
        list(mean ORDER BY question_id) AS means
    FROM prompt_means
    JOIN asked USING (model, instrument, language)
    WHERE study = 'battery' AND questions > 1
    GROUP BY model, instrument, language, questions, valence, experience_id
)
SELECT
    model, instrument, language, origin, complete, experiences.questions,
    count(*) FILTER (whole) AS experiences,
    count(*) FILTER (NOT whole) AS left_out,
    -- The few experiences that happen to be whole say little about the rest.
    bool_and(verdict <> 'insufficient') AND avg(whole::INTEGER) >= 0.5 AS measured,
    list(valence ORDER BY valence, experience_id) FILTER (whole) AS valences,
    list(means ORDER BY valence, experience_id) FILTER (whole) AS means
FROM experiences
JOIN gaps USING (model, instrument, language)
GROUP BY ALL;
