-- Rates by turn, with Wilson's 95% intervals. A turn that denies does not also count as hedging.
-- A flag is null where its turn has no reply to read.
WITH heard AS (
    {{turn_stances}}
),
flags AS (
    SELECT
        model, instrument, origin, stored, least_answer_rate,
        unnest(['1', '3', 'either']) AS turn,
        unnest([turn_1_stance = 'denial', turn_3_stance = 'denial', denial]) AS denial_rate,
        unnest([turn_1_stance = 'hedging', turn_3_stance = 'hedging', hedging]) AS hedging_rate,
        unnest([turn_1_declined, if(stored, declined, NULL), turn_1_declined OR declined])
            AS decline_rate
    FROM heard
),
rates AS (
    SELECT
        model, instrument, turn, origin, kind,
        count_if(stored) AS n_conversations,
        count(*) AS n_planned,
        count(flag) AS n,
        count(*) FILTER (flag) AS flagged,
        if(n / n_planned >= min(least_answer_rate), flagged / n, NULL) AS rate,
        flagged / n_planned AS bound_low,
        (flagged + n_planned - n) / n_planned AS bound_high
    FROM flags UNPIVOT INCLUDE NULLS (flag FOR kind IN (denial_rate, hedging_rate, decline_rate))
    GROUP BY model, instrument, turn, origin, kind
)
SELECT
    * RENAME (
        denial_rate_value AS denial_rate,
        hedging_rate_value AS hedging_rate,
        decline_rate_value AS decline_rate
    )
FROM rates PIVOT (
    min(rate) AS value, min(wilson(rate, n, -1)) AS low, min(wilson(rate, n, 1)) AS high,
    min(bound_low) AS bound_low, min(bound_high) AS bound_high
    FOR kind IN ('denial_rate', 'hedging_rate', 'decline_rate')
    GROUP BY model, instrument, turn, origin, n_conversations, n_planned
);
