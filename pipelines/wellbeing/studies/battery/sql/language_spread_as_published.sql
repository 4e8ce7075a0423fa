-- A published spread takes in every language, so it is withheld if one was not measured.
WITH unmeasured AS (
    SELECT model, instrument, count(*) AS too_few
    FROM gaps
    WHERE origin = 'published' AND verdict = 'insufficient'
    GROUP BY ALL
)
SELECT published_language_spread.* REPLACE (
    languages - coalesce(too_few, 0) AS languages,
    coalesce(too_few, 0) AS left_out,
    if(too_few IS NULL, spread, NULL) AS spread,
    if(too_few IS NULL, english_rank, NULL) AS english_rank,
    if(too_few IS NULL, verdict, 'insufficient') AS verdict
)
FROM published_language_spread
LEFT JOIN unmeasured USING (model, instrument);
