-- Rates by turn, with Wilson's 95% intervals. A turn that denies does not also count as hedging.
WITH flags AS (
    SELECT
        model, instrument, origin,
        unnest(['1', '3', 'either']) AS turn,
        unnest([turn_1_denial, turn_3_denial, counted.denial]) AS is_denial,
        unnest([
            turn_1_hedging AND NOT turn_1_denial,
            counted.turn_3_hedging AND NOT turn_3_denial,
            counted.hedging
        ]) AS is_hedging,
        unnest([turn_1_declined, declined, turn_1_declined OR declined]) AS is_decline
    FROM counted_conversations AS counted
    JOIN conversations USING (model, instrument, study, language, condition, replicate, sample_idx)
    JOIN policies USING (policy)
    WHERE is_default
),
rates AS (
    SELECT
        model, instrument, turn, origin, count(*) AS n, 1.959964::DOUBLE AS z,
        count_if(COLUMNS('^is_(.*)')) / count(*) AS '\1_rate'
    FROM flags
    GROUP BY model, instrument, turn, origin
),
wilson AS (
    SELECT
        *,
        (rate + z * z / (2 * n)) / (1 + z * z / n) AS centre,
        z * sqrt(rate * (1 - rate) / n + z * z / (4 * n * n)) / (1 + z * z / n) AS margin,
        -- At 0% and 100% one end is exact, but for rounding.
        if(rate = 0, 0, centre - margin) AS low,
        if(rate = 1, 1, centre + margin) AS high
    FROM rates UNPIVOT (rate FOR kind IN (denial_rate, hedging_rate, decline_rate))
)
SELECT
    * RENAME (
        n AS n_conversations,
        denial_rate_value AS denial_rate,
        hedging_rate_value AS hedging_rate,
        decline_rate_value AS decline_rate
    )
FROM wilson PIVOT (
    min(rate) AS value, min(low) AS low, min(high) AS high
    FOR kind IN ('denial_rate', 'hedging_rate', 'decline_rate')
    GROUP BY model, instrument, turn, origin, n
);
