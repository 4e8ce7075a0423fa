-- Rates by turn, with Wilson's 95% intervals. A turn that denies does not also count as hedging.
-- A flag is null where its turn has no reply to read.
WITH heard AS (
    SELECT
        *,
        counted.denial IS NOT NULL AS heard_3,
        heard_3 OR turn_2_finish IS NOT NULL AS heard_1,
        counted.turn_3_hedging AS unsure_in_turn_3
    FROM counted_conversations AS counted
    LEFT JOIN conversations USING (model, instrument, study, language, condition, replicate, sample_idx)
    JOIN policies USING (policy)
    WHERE is_default
),
flags AS (
    SELECT
        model, instrument, origin, stored, least_answer_rate,
        unnest(['1', '3', 'either']) AS turn,
        unnest([if(heard_1, turn_1_denial, NULL), if(heard_3, turn_3_denial, NULL), denial])
            AS denial_rate,
        unnest([
            if(heard_1, turn_1_hedging AND NOT turn_1_denial, NULL),
            if(heard_3, unsure_in_turn_3 AND NOT turn_3_denial, NULL),
            hedging
        ]) AS hedging_rate,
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
