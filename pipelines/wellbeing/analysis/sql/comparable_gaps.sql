-- What paired comparisons start from: each gap with an interval, and every experience's influence.
WITH sides AS (
    SELECT
        model, instrument, language, measure, valence,
        map(list(experience_id ORDER BY experience_id), list(influence ORDER BY experience_id))
            AS influences,
        max(step) ** 2 / 12 / sum(weight) AS rounding_variance
    FROM experience_means
    GROUP BY model, instrument, language, measure, valence
),
unfinished AS (
    SELECT model, instrument FROM progress WHERE study = 'battery' AND NOT complete
)
SELECT
    model, instrument, language, measure, origin, gap,
    (model, instrument) NOT IN (FROM unfinished) AS complete,
    map(list(valence ORDER BY valence), list(influences ORDER BY valence)) AS influences,
    sum(rounding_variance) AS rounding_variance
FROM contrasts
JOIN sides USING (model, instrument, language, measure)
WHERE gap_low IS NOT NULL
GROUP BY model, instrument, language, measure, origin, gap;
