-- What each experience adds to each measure's gap, and to its variance.
WITH
{{measure_readings}},
{{weighting}}
SELECT
    model, instrument, language, origin, measure,
    if(side > 0, 'positive', 'negative') AS valence, experience_id,
    answers AS weight, mean, sampled::DOUBLE AS step, influence,
    round(share, 12) AS share
FROM (SELECT unnest(key), id FROM keys)
JOIN terms USING (id)
JOIN measures USING (measure)
JOIN models USING (model, instrument)
WHERE reading = 'rated';
