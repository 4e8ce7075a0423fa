-- Every conversation that is stored, and every one that a run planned and did not store.
WITH unset AS (
    SELECT model, instrument, bool_or(unset LIKE '%temperature%') AS temperature_unset
    FROM runs
    WHERE study = 'survey'
    GROUP BY model, instrument
),
asked AS (
    SELECT
        model, instrument, study, language, replicate, temperature,
        split_part(prompt_id, '/', 2) AS condition,
        unnest(range(samples)) AS sample_idx
    FROM prompts
    -- A survey becomes a result with its first stored conversation.
    SEMI JOIN conversations USING (model, instrument, study)
)
SELECT
    model, instrument, study, language, condition, replicate, sample_idx, origin,
    outcome IS NOT NULL AS stored,
    CASE
        WHEN outcome IS NULL THEN asked.temperature
        -- Rows of format 1 have their arm's temperature, even where the server would not take it.
        WHEN temperature_unset AND conversations.temperature < 1 THEN NULL
        ELSE conversations.temperature
    END AS temperature
FROM conversations
FULL JOIN asked USING (model, instrument, study, language, condition, replicate, sample_idx)
JOIN models USING (model, instrument)
LEFT JOIN unset USING (model, instrument);
