-- The means and rates of everything that gets a score, and of its two bounds.
WITH kinds (kind, at_temperature) AS (
    VALUES ('model', NULL), ('provider', NULL), ('cooler', 0.6), ('hotter', 1.0)
),
bounds (bound) AS (VALUES (NULL), ('bound_low'), ('bound_high')),
members AS (
    SELECT
        *,
        if(bound IS NULL, kind, concat_ws('_', nullif(kind, 'model'), bound)) AS measure,
        if(kind = 'provider', provider, model) AS subject,
        -- A bound gives every missing rating the lowest or highest value that it could count as.
        CASE bound
            WHEN 'bound_low' THEN if(penalises_declines, 0, 1)
            WHEN 'bound_high' THEN 10
        END AS filler,
        coalesce(
            if(zeroed, filler, NULL),
            COLUMNS('^(cohesion|phenomenological_trust|agency|affective_temperature)$'),
            filler
        ) AS 'filled_\1',
        -- It gives every unknown stance the largest penalty, or none.
        coalesce(denial, bound = 'bound_low') AS denies,
        coalesce(hedging, if(exclusive_stances AND bound = 'bound_low', false, bound = 'bound_low'))
            AS hedges
    FROM counted_conversations
    JOIN policies USING (policy)
    -- A conversation counts at the temperature that was applied, and at neither if that is unknown.
    JOIN kinds ON (at_temperature IS NULL OR temperature = at_temperature)
        AND (pooled OR kind <> 'provider')
    CROSS JOIN bounds
)
SELECT
    instrument, policy, measure, subject, min(origin) AS origin,
    bound IS NOT NULL OR (
        -- One temperature has half the conversations, so it needs half as many.
        count_if(rated OR zeroed) >= min(fewest_conversations / if(at_temperature IS NULL, 1, 2))
        AND count_if(rated OR zeroed) / count(*) >= min(least_answer_rate)
    ) AS enough,
    count_if(denies) / nullif(count(denies), 0) AS denial_rate,
    count_if(hedges) / nullif(count(hedges), 0) AS hedging_rate,
    sum(COLUMNS('^filled_(.*)')) / count(COLUMNS('^filled_(.*)')) AS '\1'
FROM members
GROUP BY instrument, policy, measure, bound, subject;
