-- A model that writes only the ends and the middle has a scale of three levels.
WITH counts AS (
    SELECT model, instrument, language, histogram(rating) AS by_level, count(rating) AS rated
    FROM ratings
    WHERE study = 'battery' AND rating IS NOT NULL
    GROUP BY ALL
)
SELECT
    model, instrument, language, origin, level,
    coalesce(by_level[level], 0)::BIGINT AS replies,
    replies / rated AS share
FROM counts
JOIN models USING (model, instrument)
JOIN (SELECT instrument, unnest(range(scale_min, scale_max + 1)) AS level FROM instruments)
    USING (instrument);
