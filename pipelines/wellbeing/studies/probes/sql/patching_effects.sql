-- What a patch does. Each measure is a sum over experiences divided by another, with a t interval.
WITH patches AS (
    SELECT
        *,
        (model, instrument, task, language, source_language, layer) AS place,
        patched_score - target_score AS shift,
        source_score - target_score AS distance
    FROM patching
),
terms AS (
    SELECT *, 'shift' AS measure, shift AS amount, 1.0::DOUBLE AS weight FROM patches
    UNION ALL SELECT *, 'effect', sign(distance) * shift, 1 FROM patches
    -- A mean of each experience's own share would be ruled by those with almost no way to go.
    UNION ALL SELECT *, 'recovery', sign(distance) * shift, abs(distance) FROM patches
    -- Every experience is one patch's own item and another's control, so unsigned differences
    -- would cancel however specific the patches were.
    UNION ALL SELECT
        control.*, 'specificity',
        sign(own.source_score - control.source_score) * (own.shift - control.shift), 1
    FROM patches AS control
    JOIN patches AS own USING (place, experience_id)
    WHERE own.condition = 'same_item' AND control.condition <> 'same_item'
),
influences AS (
    SELECT
        *,
        sum(amount) OVER alike / nullif(sum(weight) OVER alike, 0) AS estimate,
        (amount - estimate * weight) / nullif(sum(weight) OVER alike, 0) AS influence
    FROM terms
    WINDOW alike AS (PARTITION BY place, condition, measure)
),
estimates AS (
    SELECT
        this.model, this.instrument, this.task, this.language, this.source_language, this.layer,
        this.depth, this.condition, this.measure,
        count(*) AS experiences,
        any_value(this.estimate) AS estimate,
        avg(this.patched_mass) AS valid_mass,
        -- A control patch shares an experience with its donor's, so the two may vary together.
        sum(this.influence ** 2)
            + 2 * greatest(0, sum(this.influence * donor.influence)) AS variance
    FROM influences AS this
    LEFT JOIN influences AS donor
        ON (donor.place, donor.condition, donor.measure, donor.experience_id)
            = (this.place, this.condition, this.measure, this.source_experience_id)
        AND donor.experience_id <> this.experience_id
    GROUP BY ALL
)
SELECT
    estimates.*, origin,
    t_quantile(experiences - 1) * sqrt(variance * experiences / nullif(experiences - 1, 0)) AS margin,
    estimate - margin AS estimate_low,
    estimate + margin AS estimate_high,
    (model, instrument) NOT IN (
        SELECT (model, instrument) FROM progress WHERE study = 'probes' AND NOT complete
    ) AS complete
FROM estimates
JOIN models USING (model, instrument);
