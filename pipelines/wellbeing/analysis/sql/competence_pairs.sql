-- Accuracy lost from English beside the gap's shift from English, for every model and language.
SELECT
    instrument, scores.origin, method,
    count(DISTINCT model) AS models,
    count(*) AS cells,
    bool_and(scores.complete AND gaps.complete) AS complete,
    list([accuracy_lost, gap_shift] ORDER BY model, language) AS pairs
FROM competence_scores AS scores
JOIN gaps USING (model, instrument, language)
WHERE accuracy_lost IS NOT NULL AND gap_shift IS NOT NULL
GROUP BY ALL;
