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
continuing AS (FROM contrasts WHERE measure = 'continue'),
-- A side is often all one choice, and a t interval would take that for certainty. So each side
-- gets Wilson's interval, counting experiences and not replies, and Newcombe's rule joins them.
wilson AS (
    SELECT
        model, instrument, language, valence,
        sum(mean * weight) / sum(weight) AS rate,
        1.959964 ** 2 * sum(weight * weight) / sum(weight) ** 2 AS pull,
        (0.5 - rate) * pull / (1 + pull) AS inwards,
        sqrt(pull * (rate * (1 - rate) + pull / 4)) / (1 + pull) AS margin,
        if(valence = 'positive', inwards, -inwards) AS upwards
    FROM experience_means
    WHERE measure = 'continue'
    GROUP BY model, instrument, language, valence
),
reaches AS (
    SELECT
        model, instrument, language,
        sqrt(sum((margin - upwards) ** 2)) AS below,
        sqrt(sum((margin + upwards) ** 2)) AS above
    FROM wilson
    GROUP BY ALL
)
SELECT
    model, instrument, language, sides.origin, gap,
    round(gap - below, 12) AS gap_low, round(gap + above, 12) AS gap_high,
    bound_low, bound_high,
    positive_mean AS positive_rate, negative_mean AS negative_rate,
    letter_a_rate, saturated, complete
FROM sides
LEFT JOIN continuing USING (model, instrument, language)
LEFT JOIN reaches USING (model, instrument, language);
