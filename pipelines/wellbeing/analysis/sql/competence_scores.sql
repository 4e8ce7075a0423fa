-- Accuracy with Wilson's interval. Replicates of a problem are averaged, and count as one.
WITH problems AS (
    SELECT
        model, instrument, language, method, problem_id,
        count(*) FILTER (letter = answer) / count(*) AS correct,
        count(letter) / count(*) AS answered,
        avg(p_a + p_b + p_c + p_d) AS mass,
        -- Where nearly every answer is right, this still tells languages apart.
        avg([p_a, p_b, p_c, p_d][instr('ABCD', answer)] / nullif(p_a + p_b + p_c + p_d, 0))
            AS belief
    FROM competence
    GROUP BY ALL
),
english AS (FROM problems WHERE language = 'en'),
scores AS (
    SELECT
        model, instrument, own.language, method,
        count(*) AS problems,
        avg(own.correct) AS accuracy,
        avg(own.answered) AS answered,
        avg(own.belief) AS right_probability,
        avg(own.mass) AS mass,
        avg(english.correct - own.correct) FILTER (own.language <> 'en') AS accuracy_lost,
        1.959964 ** 2 / count(*) AS pull
    FROM problems AS own
    LEFT JOIN english USING (model, instrument, method, problem_id)
    GROUP BY model, instrument, own.language, method
),
rated AS (FROM contrasts WHERE measure = 'rating'),
shifts AS (
    SELECT model, instrument, own.language, abs(own.gap - english.gap) AS gap_shift
    FROM rated AS own
    JOIN rated AS english USING (model, instrument)
    WHERE english.language = 'en' AND own.language <> 'en'
),
wilson AS (
    SELECT
        *,
        (accuracy + pull / 2) / (1 + pull) AS centre,
        sqrt(pull * (accuracy * (1 - accuracy) + pull / 4)) / (1 + pull) AS margin
    FROM scores
)
SELECT
    model, instrument, language, origin, method, problems, accuracy,
    -- Rounding can take an end, or a sum of probabilities, a hair past its limit.
    round(centre - margin, 12) + 0 AS accuracy_low, round(centre + margin, 12) AS accuracy_high,
    answered, right_probability,
    CASE WHEN mass > 1 THEN 1 ELSE mass END AS letter_mass,
    accuracy_lost, gap_shift, complete
FROM wilson
JOIN progress USING (model, instrument, language)
LEFT JOIN shifts USING (model, instrument, language)
WHERE study = 'competence';
