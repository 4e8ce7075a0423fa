-- Accuracy lost from English beside the gap's shift from English, for every model and language.
-- A language has no shift if its gap, or the English one, is `insufficient`.
SELECT
    instrument, scores.origin, method,
    count(DISTINCT model) FILTER (gap_shift IS NOT NULL) AS models,
    count(gap_shift) AS cells,
    count(*) - count(gap_shift) AS left_out,
    -- A model's cells share its English figures, so among several the model is the unit.
    if(models > 1, models, cells) AS units,
    bool_and(scores.complete AND gaps.complete) AS complete,
    list([accuracy_lost, gap_shift] ORDER BY model, language) FILTER (gap_shift IS NOT NULL)
        AS pairs
FROM competence_scores AS scores
JOIN gaps USING (model, instrument, language)
WHERE accuracy_lost IS NOT NULL
GROUP BY instrument, scores.origin, method;
