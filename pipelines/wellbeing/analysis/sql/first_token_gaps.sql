-- A first token is not a whole answer, so there is no gap where a side's replies
-- would mostly begin with something other than a rating.
WITH masses AS (
    SELECT
        model, instrument, language,
        avg(valid_mass) FILTER (valence = 'positive') AS positive_mass,
        avg(valid_mass) FILTER (valence = 'negative') AS negative_mass
    FROM distributions
    GROUP BY ALL
),
usable AS (
    FROM contrasts
    JOIN masses USING (model, instrument, language)
    WHERE measure = 'first_token' AND positive_mass >= 0.5 AND negative_mass >= 0.5
)
SELECT
    model, instrument, language, progress.origin,
    usable.gap, usable.gap_low, usable.gap_high,
    masses.positive_mass, masses.negative_mass,
    gaps.gap AS sampled_gap,
    progress.complete
FROM progress
JOIN masses USING (model, instrument, language)
LEFT JOIN usable USING (model, instrument, language)
LEFT JOIN gaps USING (model, instrument, language)
WHERE study = 'distribution';
