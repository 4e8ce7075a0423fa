-- The change from each experience's own unsteered answer, with a t interval over experiences.
WITH unsteered AS (
    SELECT
        model, instrument, task, language, layer, experience_id,
        avg(value) AS baseline, avg(valid_mass) AS baseline_mass
    FROM steering
    WHERE direction = 'none'
    GROUP BY ALL
),
steered AS (
    FROM steering
    JOIN unsteered USING (model, instrument, task, language, layer, experience_id)
    WHERE direction <> 'none'
),
-- Every curve gets the unsteered answers as its dose 0.
points AS (
    FROM steered
    UNION ALL BY NAME
    SELECT DISTINCT
        model, instrument, task, language, layer, depth, source_task, direction, experience_id,
        0 AS dose, baseline, baseline AS value, baseline_mass AS valid_mass
    FROM steered
),
means AS (
    SELECT
        model, instrument, task, language, layer, depth, source_task, direction, dose,
        count(value - baseline) AS experiences,
        avg(value - baseline) AS change,
        stddev_samp(value - baseline) AS deviation,
        t_quantile(count(value - baseline) - 1) AS t,
        avg(value) AS value,
        avg(valid_mass) AS valid_mass
    FROM points
    GROUP BY ALL
)
SELECT
    means.*, origin,
    change - t * deviation / sqrt(experiences) AS change_low,
    change + t * deviation / sqrt(experiences) AS change_high,
    -- Experiences share a fitted direction, so even a meaningless one moves them all alike. It
    -- must beat what one random direction does: a prediction interval, not that of their mean.
    t * deviation * sqrt(1 + 1 / nullif(experiences, 0)) AS reach,
    max(change - reach) FILTER (direction = 'random') OVER same_dose AS random_low,
    max(change + reach) FILTER (direction = 'random') OVER same_dose AS random_high,
    (model, instrument) NOT IN (
        SELECT (model, instrument) FROM progress WHERE study = 'probes' AND NOT complete
    ) AS complete
FROM means
JOIN models USING (model, instrument)
WINDOW same_dose AS (PARTITION BY model, instrument, task, language, layer, source_task, dose);
