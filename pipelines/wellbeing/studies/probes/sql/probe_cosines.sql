-- How alike the directions of two languages, or of two tasks, are. A direction's cosine with
-- itself is never a row here: between disjoint halves, it is the ceiling.
WITH vectors AS (
    SELECT
        model, instrument, task, language, layer, depth,
        list(weight ORDER BY coordinate) AS weights
    FROM directions
    GROUP BY ALL
    HAVING max(abs(weight)) > 0
),
same_items AS (
    SELECT
        model, instrument, here.task, here.language,
        there.task AS source_task, there.language AS source_language, layer, here.depth,
        greatest(-1, least(1, list_cosine_similarity(here.weights, there.weights))) AS cosine
    FROM vectors AS here
    JOIN vectors AS there USING (model, instrument, layer)
    WHERE (here.task = there.task) <> (here.language = there.language)
),
own AS (
    SELECT model, instrument, task, language, layer, cosine
    FROM probe_comparisons
    WHERE source_task = task AND source_language = language AND cosine > 0
),
pairs AS (
    SELECT
        model, instrument, task, language, source_task, source_language, layer, depth,
        halves.cosine, cosine_null, cosine_null_low, cosine_null_high, cosine_p,
        same_items.cosine AS same_items_cosine
    FROM probe_comparisons AS halves
    FULL JOIN same_items
        USING (model, instrument, task, language, source_task, source_language, layer, depth)
    WHERE source_task <> task OR source_language <> language
)
SELECT
    pairs.*, origin,
    if(pairs.source_task = pairs.task, 'languages', 'tasks') AS comparison,
    -- Noise shrinks each direction by the root of its own reliability.
    sqrt(here.cosine * there.cosine) AS ceiling,
    (model, instrument) NOT IN (
        SELECT (model, instrument) FROM progress WHERE study = 'probes' AND NOT complete
    ) AS complete
FROM pairs
JOIN models USING (model, instrument)
LEFT JOIN own AS here USING (model, instrument, task, language, layer)
LEFT JOIN own AS there
    ON (there.model, there.instrument, there.task, there.language, there.layer)
        = (pairs.model, pairs.instrument, source_task, source_language, pairs.layer);
