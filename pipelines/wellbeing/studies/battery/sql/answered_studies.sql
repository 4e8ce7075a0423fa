-- The studies and languages in which each side has enough answers to be a measurement.
SELECT model, instrument, study, language
FROM (
    SELECT model, instrument, study, language, valence, sum(rated) / sum(planned) AS answered
    FROM prompt_means
    WHERE valence IN ('positive', 'negative')
    GROUP BY ALL
)
GROUP BY ALL
HAVING bool_and(enough_answered(answered));
