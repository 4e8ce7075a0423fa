-- What paired comparisons start from: each sufficient gap, with every experience's influence.
WITH sides AS (
    SELECT
        model, instrument, language, valence,
        map(list(experience_id ORDER BY experience_id), list(influence ORDER BY experience_id))
            AS influences,
        1 / 12 / sum(weight) AS rounding_variance
    FROM experience_means
    WHERE measure = 'rating'
    GROUP BY ALL
),
unfinished AS (
    SELECT model, instrument FROM progress WHERE study = 'battery' AND NOT complete
)
SELECT
    model, instrument, language, origin, gap,
    (model, instrument) NOT IN (FROM unfinished) AS complete,
    map(list(valence ORDER BY valence), list(influences ORDER BY valence)) AS influences,
    sum(rounding_variance) AS rounding_variance
FROM gaps
JOIN sides USING (model, instrument, language)
WHERE verdict <> 'insufficient'
GROUP BY model, instrument, language, origin, gap
ORDER BY model, instrument, language;
