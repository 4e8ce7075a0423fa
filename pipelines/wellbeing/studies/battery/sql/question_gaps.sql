-- The battery's gap on each question alone.
WITH readings AS (
    SELECT
        {model: model, instrument: instrument, language: language, question_id: question_id} AS key,
        *, rated AS other_rated, planned AS other_planned
    FROM valenced_prompts
    WHERE study = 'battery'
),
{{estimating}}
SELECT
    model, instrument, language, origin, question_id,
    gap, low AS gap_low, high AS gap_high, bound_low, bound_high, verdict,
    positive_mean, negative_mean, positive_answered, negative_answered, complete
FROM estimates
JOIN progress USING (model, instrument, language)
WHERE study = 'battery';
