-- A model that writes only 1, 4 and 7 has a scale of three levels, whatever the question offers.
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
CROSS JOIN range(1, 8) AS levels(level);
