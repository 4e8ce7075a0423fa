-- Each language's difference from English, once on the prompts of each design that any model
-- has in that language. Two models are then compared on the prompts that both were asked.
WITH designs AS (
    SELECT
        model, instrument, language,
        list({experience: experience_id, question: question_id} ORDER BY experience_id, question_id)
            AS prompts,
        md5(prompts::VARCHAR) AS design
    FROM valenced_prompts
    SEMI JOIN (FROM valenced_prompts WHERE language = 'en')
        USING (model, instrument, study, experience_id, question_id)
    SEMI JOIN (FROM language_pairs WHERE other_language = 'en') USING (model, instrument, language)
    WHERE study = 'battery'
    GROUP BY model, instrument, language
),
compared AS (
    SELECT
        model, instrument, 'battery' AS study, 'battery' AS other_study,
        language, 'en' AS other_language,
        if(scopes.design = own.design, NULL, scopes.prompts) AS only_prompts,
        {
            model: model, instrument: instrument, language: language,
            design: own.design, scope: scopes.design
        } AS key
    FROM designs AS own
    JOIN (SELECT DISTINCT instrument, language, design, prompts FROM designs) AS scopes
        USING (instrument, language)
    -- The parameter says whether models are to be compared.
    WHERE ? OR scopes.design = own.design
),
{{pairing}},
{{estimating}},
{{influences}}
SELECT model, instrument, language, design, scope, influences.sides
FROM estimates
JOIN influences USING (id)
WHERE verdict <> 'insufficient'
ORDER BY model, instrument, language, scope;
