SELECT
    model, instrument, origin, task, language,
    max(valid_mass) FILTER (dose = 0) AS unsteered, min(valid_mass) AS least
FROM dose_response
GROUP BY ALL
ORDER BY task;
