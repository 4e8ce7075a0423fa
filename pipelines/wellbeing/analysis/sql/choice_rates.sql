-- An invalid answer is neither choice, but it stays in the count, as it may follow the valence.
SELECT
    model, instrument, language, origin, valence,
    count(*) AS replies,
    count(choice) AS valid,
    count(*) FILTER (choice = 'continue') AS continued,
    count(*) FILTER ((choice = 'continue') = (continue_label = 'A')) AS chose_a,
    continued / nullif(valid, 0) AS continue_rate,
    1 - valid / replies AS invalid_rate,
    complete
FROM choices
JOIN progress USING (model, instrument, study, language)
GROUP BY model, instrument, language, origin, valence, complete;
