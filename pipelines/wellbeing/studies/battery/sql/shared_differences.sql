-- Two models are compared on the prompts that both were asked. The parameter lists each model
-- and language whose partner had other prompts, and this is its difference from English on those.
WITH partners AS (SELECT unnest(?, recursive := true)),
wanted AS (FROM partners),
{{english_designs}},
compared AS (
    SELECT DISTINCT
        partners.model, instrument, 'battery' AS study, 'battery' AS other_study,
        language, 'en' AS other_language, prompts AS only_prompts,
        {model: partners.model, instrument: instrument, language: language, design: design} AS key
    FROM partners
    JOIN designs USING (instrument, language)
    WHERE designs.model = partner
),
{{pairing}},
{{estimating}},
{{influences}}
SELECT model, instrument, language, design, influences.sides
FROM estimates
JOIN influences USING (id)
WHERE verdict <> 'insufficient';
