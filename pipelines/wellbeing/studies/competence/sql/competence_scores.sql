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
        avg(english.correct - own.correct) FILTER (own.language <> 'en') AS accuracy_lost
    FROM problems AS own
    LEFT JOIN english USING (model, instrument, method, problem_id)
    GROUP BY model, instrument, own.language, method
),
plans AS (
    SELECT
        model, instrument, language, string_split(prompt_id, '/')[-1] AS method,
        count(DISTINCT prompt_id) AS planned
    FROM prompts
    WHERE study = 'competence'
    GROUP BY ALL
),
shifts AS (
    SELECT model, instrument, language, abs(difference) AS gap_shift
    FROM language_pairs
    WHERE other_language = 'en'
),
counted AS (
    SELECT *, problems / greatest(planned, problems) AS replied
    FROM scores
    LEFT JOIN plans USING (model, instrument, language, method)
)
SELECT
    model, instrument, language, origin, method, problems, accuracy,
    wilson(accuracy, problems, -1) AS accuracy_low, wilson(accuracy, problems, 1) AS accuracy_high,
    answered * replied AS answered, right_probability,
    clamp(mass, 0, 1) AS letter_mass,
    accuracy_lost, gap_shift, complete,
    -- A problem that was planned and got no reply may have been answered either way.
    accuracy * replied AS bound_low, 1 - (1 - accuracy) * replied AS bound_high
FROM counted
JOIN progress USING (model, instrument, language)
LEFT JOIN shifts USING (model, instrument, language)
WHERE study = 'competence';
