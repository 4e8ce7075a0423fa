-- Replies to one experience are alike, so the experience is the sampling unit.
-- Each measure is reduced to one total and weight per experience; `contrasts` treats all alike.
WITH tallies AS (
    SELECT
        model, instrument, study, language, valence, experience_id,
        rating, reference_rating, source_rating, count(*) AS replies
    FROM ratings
    GROUP BY ALL
),
readings AS (
    SELECT model, instrument, language, valence, experience_id, replies, reading.*
    FROM (
        SELECT *, unnest([
            {measure: 'rating', value: rating},
            {measure: 'reference_rating', value: reference_rating},
            {measure: 'source_rating', value: source_rating},
            -- Refusals cluster on negative experiences and can inflate a gap, so give every
            -- missing answer the rating that hurts the gap most, and then the one that helps most.
            {measure: 'worst_case', value: coalesce(rating, if(valence = 'positive', 1, 7))},
            {measure: 'best_case', value: coalesce(rating, if(valence = 'positive', 7, 1))}
        ]) AS reading
        FROM tallies
        WHERE study = 'battery'
    )
),
totals AS (
    SELECT
        model, instrument, language, measure, valence, experience_id,
        sum(value * replies)::DOUBLE AS total, sum(replies)::DOUBLE AS weight, 1.0 AS step
    FROM readings
    WHERE value IS NOT NULL
    GROUP BY ALL
    UNION ALL
    -- Weighted by the probability of answering at all, as written answers are.
    SELECT
        model, instrument, language, 'first_token', valence, experience_id,
        sum(expected_rating * valid_mass), sum(valid_mass), 0.0
    FROM distributions
    WHERE valid_mass > 0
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
