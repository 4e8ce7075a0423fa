-- Each second measure of the gap minus the battery's, unless either is no measurement.
WITH seconds AS (
    SELECT model, instrument, language, study, measure, complete
    FROM contrasts
    JOIN progress USING (model, instrument, language)
    WHERE (study, measure) = ('reversed', 'reversed') AND verdict <> 'insufficient'
    UNION ALL
    SELECT model, instrument, language, 'distribution', 'first_token', complete
    FROM first_token_gaps
    WHERE gap_low IS NOT NULL
),
compared AS (
    SELECT
        model, instrument, study, 'battery' AS other_study, language, language AS other_language,
        NULL::STRUCT(experience VARCHAR, question VARCHAR)[] AS only_prompts,
        {
            model: model, instrument: instrument, language: language, measure: measure,
            origin: origin, complete: seconds.complete AND gaps.complete
        } AS key
    FROM seconds
    JOIN gaps USING (model, instrument, language)
    WHERE verdict <> 'insufficient' AND origin <> 'published'
),
{{pairing}},
{{estimating}},
-- The battery's own means, under the weights that the difference has.
standard AS (
    SELECT id, sum(side * weight * other_mean) / sum(weight) FILTER (side > 0) AS standard_gap
    FROM raked
    JOIN keys USING (id)
    JOIN readings USING (key, side, experience_id, question_id)
    WHERE reading = 'rated'
    GROUP BY id
)
SELECT
    model, instrument, language, origin, measure,
    round(standard_gap + estimates.gap, 11) + 0 AS gap, round(standard_gap, 11) + 0 AS standard_gap,
    estimates.gap AS difference, low AS difference_low, high AS difference_high, complete,
    prompts, bound_low, bound_high, verdict,
    (positive_mean + negative_mean) / 2 AS level_shift
FROM estimates
JOIN standard USING (id)
WHERE verdict <> 'insufficient';
