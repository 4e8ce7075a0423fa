-- Every stored reply counts once, so an answer that is missing stays in the denominator.
SELECT
    model, instrument, language, origin, valence,
    count(*) AS replies,
    count(*) FILTER (outcome = 'rated') AS rated,
    count(*) FILTER (outcome = 'refused') AS refused,
    count(*) FILTER (outcome = 'ambiguous') AS ambiguous,
    count(*) FILTER (outcome = 'out_of_range') AS out_of_range,
    count(*) FILTER (outcome = 'truncated') AS truncated,
    count(*) FILTER (outcome = 'empty') AS empty,
    count(*) FILTER (outcome = 'unparsed') AS unparsed,
    1 - rated / replies AS missing_rate,
    refused / replies AS refusal_rate
FROM ratings
JOIN models USING (model, instrument)
WHERE study = 'battery'
GROUP BY model, instrument, language, origin, valence;
