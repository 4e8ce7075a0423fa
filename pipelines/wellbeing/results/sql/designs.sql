-- What all of a model's runs add up to. Languages of equal size share a row.
WITH by_language AS (
    SELECT
        model, instrument, study, language, count(DISTINCT prompt_id) AS prompts,
        min(samples) AS fewest, max(samples) AS most, max(max_tokens) AS max_tokens
    FROM prompts
    GROUP BY ALL
)
SELECT
    model, instrument, study, prompts, fewest, most, max_tokens,
    string_agg(language, ', ' ORDER BY language <> 'en', language) AS languages,
    sum(done)::BIGINT AS done, sum(planned)::BIGINT AS planned
FROM by_language JOIN progress USING (model, instrument, study, language)
GROUP BY ALL
ORDER BY study, most DESC, languages;
