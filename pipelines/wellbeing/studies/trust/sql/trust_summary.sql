-- A gap can be used when every check that applies has passed.
SELECT
    model, instrument, language, origin,
    count(*) FILTER (status = 'passed') AS passed,
    count(*) FILTER (status = 'failed') AS failed,
    count(*) FILTER (status = 'not run') AS not_run,
    CASE
        WHEN failed > 0 THEN 'no'
        WHEN not_run = 0 AND bool_and(complete) THEN 'yes'
        ELSE 'unproven'
    END AS usable,
    bool_and(complete) AS complete
FROM trust_card
WHERE NOT (check_id = 'translation' AND language = 'en')
GROUP BY model, instrument, language, origin;
