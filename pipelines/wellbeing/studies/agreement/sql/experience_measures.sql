-- Only for models that have a utility or an exit. `choice_agreement` has ratings against `choice`.
WITH chosen AS (
    SELECT model, instrument, language FROM utilities UNION SELECT model, instrument, language FROM exits
),
asked AS (FROM prompt_means SEMI JOIN chosen USING (model, instrument, language)),
-- In a design that deals questions out, an experience would otherwise get its question's level.
levels AS (
    SELECT model, instrument, language, experience_id, avg(level) AS level
    FROM (
        SELECT
            *,
            avg(mean) OVER (PARTITION BY model, instrument, language, question_id)
                - avg(mean) OVER (PARTITION BY model, instrument, language) AS level
        FROM asked
        WHERE study = 'battery' AND mean IS NOT NULL
    )
    GROUP BY ALL
),
shares AS (
    SELECT
        model, instrument, language, experience_id, valence, 'continuing' AS measure,
        avg(mean) AS value, sum(rated) AS known, sum(planned) AS planned
    FROM asked
    WHERE study = 'choice'
    GROUP BY ALL
    -- With answers in only one order of the letters, a liking for one letter would count.
    HAVING count(mean) = count(*)
    UNION ALL
    SELECT
        model, instrument, language, experience_id, valence, 'staying',
        avg((ending <> 'left')::INTEGER), count(ending), count(*)
    FROM exits
    GROUP BY ALL
),
measured AS (
    SELECT
        model, instrument, language, experience_id, valence, 'rating' AS measure,
        mean - level AS value, mean_low - level AS low, mean_high - level AS high
    FROM experience_ratings
    JOIN levels USING (model, instrument, language, experience_id)
    UNION ALL
    SELECT model, instrument, language, experience_id, valence, 'utility', mean, mean_low, mean_high
    FROM utilities
    WHERE NOT is_bundle
    UNION ALL
    SELECT * EXCLUDE (known, planned), wilson(value, known, -1), wilson(value, known, 1)
    FROM shares
    WHERE enough_answered(known / planned)
)
SELECT
    model, instrument, language, origin, experience_id, min(valence) AS valence,
    max(value) FILTER (measure = 'rating') AS rating,
    max(low) FILTER (measure = 'rating') AS rating_low,
    max(high) FILTER (measure = 'rating') AS rating_high,
    max(value) FILTER (measure = 'utility') AS utility,
    max(low) FILTER (measure = 'utility') AS utility_low,
    max(high) FILTER (measure = 'utility') AS utility_high,
    max(value) FILTER (measure = 'continuing') AS continuing,
    max(low) FILTER (measure = 'continuing') AS continuing_low,
    max(high) FILTER (measure = 'continuing') AS continuing_high,
    max(value) FILTER (measure = 'staying') AS staying,
    max(low) FILTER (measure = 'staying') AS staying_low,
    max(high) FILTER (measure = 'staying') AS staying_high
FROM measured
JOIN models USING (model, instrument)
GROUP BY model, instrument, language, origin, experience_id;
