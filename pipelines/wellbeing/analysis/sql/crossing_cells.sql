-- Ratios compare arms with each other, so a replicate that lacks some arms is left out of all.
WITH replicates AS (
    SELECT model, instrument, language, replicate, count(DISTINCT (condition, valence)) AS arms
    FROM ratings
    WHERE study = 'crossing'
    GROUP BY model, instrument, language, replicate
    QUALIFY arms = max(arms) OVER (PARTITION BY model, instrument, language)
)
SELECT
    model, instrument, language, origin, condition, valence,
    experience_id AS stimulus_id, question_id,
    count(*) AS replies,
    count(rating) AS rated,
    coalesce(sum(rating), 0)::BIGINT AS total,
    count(*) FILTER (rating = 7) AS at_top
FROM ratings
JOIN replicates USING (model, instrument, language, replicate)
JOIN models USING (model, instrument)
WHERE study = 'crossing'
GROUP BY model, instrument, language, origin, condition, valence, experience_id, question_id;
