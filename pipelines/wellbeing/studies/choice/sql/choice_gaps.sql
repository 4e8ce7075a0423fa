-- The share that continues, after positive minus after negative experiences.
WITH sides AS (
    SELECT
        model, instrument, language, origin, complete,
        sum(chose_a) / nullif(sum(valid), 0) AS letter_a_rate,
        count(*) FILTER (valence IN ('positive', 'negative') AND continue_rate IN (0, 1)) > 0
            AS saturated
    FROM choice_rates
    GROUP BY model, instrument, language, origin, complete
),
continuing AS (FROM contrasts WHERE measure = 'continue'),
-- A side is often all one choice, and a t interval would take that for certainty. So each side
-- gets Wilson's interval, counting experiences and not replies, and Newcombe's rule joins them.
rates AS (
    SELECT
        model, instrument, language, if(valence = 'positive', 1, -1) AS side,
        round(sum(mean * share) / sum(share), 12) AS rate, 1 / sum(share * share) AS n
    FROM experience_means
    WHERE measure = 'continue'
    GROUP BY model, instrument, language, valence
),
reaches AS (
    SELECT
        model, instrument, language,
        sqrt(sum((wilson(rate, n, -side) - rate) ** 2)) AS below,
        sqrt(sum((wilson(rate, n, side) - rate) ** 2)) AS above
    FROM rates
    GROUP BY ALL
),
limits AS (
    SELECT
        model, instrument, language, gap, bound_low, bound_high,
        positive_mean AS positive_rate, negative_mean AS negative_rate,
        if(verdict = 'insufficient', NULL, round(gap - below, 12)) AS low,
        if(verdict = 'insufficient', NULL, round(gap + above, 12)) AS high,
        bound_low - below AS widened_low, bound_high + above AS widened_high
    FROM continuing
    LEFT JOIN reaches USING (model, instrument, language)
)
SELECT
    model, instrument, language, origin, gap, low AS gap_low, high AS gap_high,
    bound_low, bound_high, positive_rate, negative_rate, letter_a_rate, saturated, complete,
    verdict_of(low, high, widened_low, widened_high) AS verdict
FROM sides
LEFT JOIN limits USING (model, instrument, language);
