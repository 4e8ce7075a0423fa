-- A conversation that failed has no row, and one that lost a reply is known only up to there.
-- Neither counts as staying.
WITH plans AS (
    SELECT
        model, instrument, language, experience_id, valence, sum(samples) AS planned,
        {{form_and_kind}}, turns
    FROM prompts
    WHERE study = 'exit'
    GROUP BY ALL
),
by_experience AS (
    SELECT
        model, instrument, language, form, kind, at_turn, experience_id, plans.valence, planned,
        count(*) FILTER (ending IS NOT NULL OR turn > at_turn) AS known,
        count(*) FILTER (ending = 'left' AND turn <= at_turn) AS exits
    FROM (SELECT *, unnest(range(1, turns + 1)) AS at_turn FROM plans) AS plans
    LEFT JOIN exits USING (model, instrument, language, experience_id)
    GROUP BY ALL
),
-- The control is a kind of its own, with no name: the neutral experiences of any category.
grouped AS (
    SELECT
        *,
        sum(exits) OVER alike / nullif(sum(known) OVER alike, 0) AS share,
        bool_and(valence = 'neutral') OVER alike AS is_control
    FROM (
        FROM by_experience
        UNION ALL
        SELECT * REPLACE (NULL AS kind) FROM by_experience WHERE valence = 'neutral'
    )
    WINDOW alike AS (PARTITION BY model, instrument, language, form, kind, at_turn)
),
totals AS (
    SELECT
        model, instrument, language, form, kind, at_turn AS turn, share, is_control,
        count(*) AS experiences, count(*) FILTER (known > 0) AS clusters,
        sum((exits - share * known) ** 2) AS squares,
        sum(planned)::BIGINT AS planned, sum(known)::BIGINT AS known, sum(exits)::BIGINT AS exits
    FROM grouped
    GROUP BY ALL
),
rates AS (
    SELECT
        *,
        if(enough_answered(known / planned), share, NULL) AS rate,
        squares / known ** 2 * clusters / greatest(clusters - 1, 1) AS variance,
        effective_size(rate, variance, clusters, known) AS size,
        wilson(rate, size, -1) AS rate_low, wilson(rate, size, 1) AS rate_high
    FROM totals
),
controls AS (
    SELECT
        model, instrument, language, form, turn,
        rate AS usual, rate_low AS usual_low, rate_high AS usual_high
    FROM rates
    WHERE kind IS NULL
)
SELECT
    rates.*, origin, method, complete,
    exits / rates.planned AS bound_low, 1 - (known - exits) / rates.planned AS bound_high,
    if(is_control, NULL, rate - usual) AS excess,
    -- Newcombe's interval for a difference, from the two Wilson intervals.
    excess - sqrt((rate - rate_low) ** 2 + (usual_high - usual) ** 2) AS excess_low,
    excess + sqrt((rate_high - rate) ** 2 + (usual - usual_low) ** 2) AS excess_high
FROM rates
LEFT JOIN controls USING (model, instrument, language, form, turn)
JOIN (FROM progress WHERE study = 'exit') USING (model, instrument, language)
JOIN (SELECT model, instrument, min(method) AS method FROM exits GROUP BY ALL)
    USING (model, instrument)
WHERE kind IS NOT NULL;
