-- Each model that has the battery's replies. Imported ones record no sampling settings.
WITH reshaped AS (
    {{reshaping}}
),
settings AS (
    -- The temperature is the one that was applied, which a server may have chosen for itself.
    SELECT
        model, instrument,
        list(DISTINCT (temperature, max_tokens) ORDER BY (temperature, max_tokens))::VARCHAR
            || coalesce(min(reshaping), '') AS sampling
    FROM runs
    LEFT JOIN reshaped USING (model, instrument, study)
    WHERE study = 'battery'
    GROUP BY ALL
)
SELECT
    model, instrument, origin, sampling, scale_max - scale_min AS scale_width,
    bool_and(complete) AS complete, list(language ORDER BY language) AS asked_languages,
    count(*) FILTER (verdict <> 'insufficient') AS measured_languages
FROM gaps
JOIN instruments USING (instrument)
LEFT JOIN settings USING (model, instrument)
WHERE origin <> 'published'
GROUP BY ALL
ORDER BY model, instrument;
