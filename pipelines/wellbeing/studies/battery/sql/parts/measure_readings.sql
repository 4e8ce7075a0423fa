readings AS (
    SELECT
        {model: model, instrument: instrument, language: language, measure: measure} AS key,
        *, rated AS other_rated, planned AS other_planned
    FROM valenced_prompts
    WHERE measure IS NOT NULL
)
