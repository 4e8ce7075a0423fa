-- Each language's difference from English, in the terms that sums of differences start from.
WITH wanted AS (FROM language_pairs WHERE other_language = 'en'),
{{english_designs}},
compared AS (
    SELECT
        model, instrument, 'battery' AS study, 'battery' AS other_study,
        language, 'en' AS other_language,
        NULL::STRUCT(experience VARCHAR, question VARCHAR)[] AS only_prompts,
        {model: model, instrument: instrument, language: language, design: design} AS key
    FROM designs
),
{{pairing}},
{{estimating}},
{{influences}}
SELECT model, instrument, language, design, influences.sides
FROM estimates
JOIN influences USING (id)
WHERE verdict <> 'insufficient';
