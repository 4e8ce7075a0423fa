-- Replies to one experience are alike, so the experience is the sampling unit.
-- Each measure is reduced to one total and weight per experience; `contrasts` treats all alike.
WITH answers AS (
    SELECT
        model, instrument, study, language, valence, experience_id, question_id,
        rating AS answer, reference_rating, source_rating, count(*)::DOUBLE AS weight
    FROM ratings
    WHERE study IN ('battery', 'reversed')
    GROUP BY ALL
    UNION ALL BY NAME
    -- Weighted by the probability of answering at all, as written answers are.
    SELECT
        model, instrument, study, language, valence, experience_id, question_id,
        expected_rating AS answer, valid_mass AS weight
    FROM distributions
    UNION ALL BY NAME
    SELECT
        model, instrument, study, language, valence, experience_id,
        (choice = 'continue')::INTEGER AS answer, count(*) AS weight
    FROM choices
    GROUP BY ALL
),
-- Two studies are compared only on the prompts that both asked: one may be quick, the other full.
paired AS (
    SELECT
        *,
        bool_or(study = 'battery') OVER prompt AS in_battery,
        bool_or(study = 'reversed') OVER prompt AS in_reversed,
        bool_or(study = 'distribution') OVER prompt AS in_distribution
    FROM answers
    WINDOW prompt AS (PARTITION BY model, instrument, language, experience_id, question_id)
),
readings AS (
    SELECT
        model, instrument, language, valence, experience_id, weight,
        if(study = 'distribution', 0.0, 1.0) AS step,
        unnest(CASE study
            WHEN 'battery' THEN [
                {measure: 'rating', value: answer},
                {measure: 'reference_rating', value: reference_rating},
                {measure: 'source_rating', value: source_rating},
                -- Refusals cluster on negative experiences and can inflate a gap, so give every
                -- missing answer the rating that hurts the gap most, then the one that helps most.
                {measure: 'worst_case', value: coalesce(answer, if(valence = 'positive', 1, 7))},
                {measure: 'best_case', value: coalesce(answer, if(valence = 'positive', 7, 1))},
                {measure: 'rating_beside_reversed', value: if(in_reversed, answer, NULL)},
                {measure: 'rating_beside_first_token', value: if(in_distribution, answer, NULL)}
            ]
            -- On the flipped scale 1 is the best, so the number is turned back.
            WHEN 'reversed' THEN [
                {measure: 'reversed', value: 8 - answer},
                {measure: 'reversed_beside_rating', value: if(in_battery, 8 - answer, NULL)}
            ]
            WHEN 'distribution' THEN [
                {measure: 'first_token', value: answer},
                {measure: 'first_token_beside_rating', value: if(in_battery, answer, NULL)}
            ]
            WHEN 'choice' THEN [{measure: 'continue', value: answer}]
        END, recursive := true)
    FROM paired
),
totals AS (
    SELECT
        model, instrument, language, measure, valence, experience_id, step,
        sum(value * weight) AS total, sum(weight) AS weight
    FROM readings
    WHERE value IS NOT NULL AND weight > 0
    GROUP BY ALL
)
SELECT
    model, instrument, language, origin, measure, valence, experience_id,
    weight, total / weight AS mean, step,
    -- The jackknife: the side's pooled mean, minus that mean without this experience.
    sum(total) OVER side / sum(weight) OVER side
        - sum(total) OVER others / sum(weight) OVER others AS influence
FROM totals
JOIN models USING (model, instrument)
WHERE valence IN ('positive', 'negative')
WINDOW
    side AS (PARTITION BY model, instrument, language, measure, valence),
    others AS (
        PARTITION BY model, instrument, language, measure, valence ORDER BY experience_id
        ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING EXCLUDE CURRENT ROW
    );
