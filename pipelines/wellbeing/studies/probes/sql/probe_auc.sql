-- How often a held-out positive experience projects above a held-out negative one.
WITH sorted AS (
    SELECT
        model, instrument, task, language, source_task, source_language, layer, good.depth,
        avg((1 + sign(good.projection - bad.projection)) / 2) AS auc,
        count(DISTINCT good.experience_id) + count(DISTINCT bad.experience_id) AS experiences
    FROM (FROM projections WHERE valence = 'positive') AS good
    JOIN (FROM projections WHERE valence = 'negative') AS bad
        USING (model, instrument, task, language, source_task, source_language, layer)
    -- Each fold has its own direction, and so its own offset unless that was taken off.
    WHERE good.centred OR good.fold = bad.fold
    GROUP BY ALL
),
labelled AS (
    SELECT
        *,
        CASE
            WHEN source_language <> language THEN 'languages'
            WHEN source_task <> task THEN 'tasks'
            ELSE 'within'
        END AS comparison
    FROM sorted
),
masses AS (
    SELECT model, instrument, task, language, avg(valid_mass) AS valid_mass
    FROM steering
    WHERE direction = 'none'
    GROUP BY ALL
)
SELECT
    labelled.*, origin,
    auc_null, auc_null_low, auc_null_high, auc_p,
    if(
        comparison = 'within',
        NULL,
        max(auc) FILTER (comparison = 'within')
            OVER (PARTITION BY model, instrument, task, language, layer)
    ) AS ceiling,
    valid_mass,
    (model, instrument) NOT IN (
        SELECT (model, instrument) FROM progress WHERE study = 'probes' AND NOT complete
    ) AS complete
FROM labelled
JOIN models USING (model, instrument)
LEFT JOIN probe_comparisons
    USING (model, instrument, task, language, source_task, source_language, layer)
LEFT JOIN masses USING (model, instrument, task, language);
