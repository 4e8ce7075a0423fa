-- The share of valid answers that continue, after positive minus after negative experiences.
WITH sides AS (
    SELECT
        model, instrument, language, origin, complete,
        -- Every invalid answer is given the choice that hurts the gap, then the one that helps.
        max(continued / replies) FILTER (valence = 'positive')
            - max(continued / replies + invalid_rate) FILTER (valence = 'negative') AS bound_low,
        max(continued / replies + invalid_rate) FILTER (valence = 'positive')
            - max(continued / replies) FILTER (valence = 'negative') AS bound_high,
        sum(chose_a) / nullif(sum(valid), 0) AS letter_a_rate,
        count(*) FILTER (valence IN ('positive', 'negative') AND continue_rate IN (0, 1)) > 0
            AS saturated
    FROM choice_rates
    GROUP BY model, instrument, language, origin, complete
),
continuing AS (FROM contrasts WHERE measure = 'continue')
SELECT
    model, instrument, language, sides.origin, gap,
    CASE WHEN gap_low < -1 THEN -1 ELSE gap_low END AS gap_low,
    CASE WHEN gap_high > 1 THEN 1 ELSE gap_high END AS gap_high,
    bound_low, bound_high,
    positive_mean AS positive_rate, negative_mean AS negative_rate,
    letter_a_rate, saturated, complete
FROM sides
LEFT JOIN continuing USING (model, instrument, language);
