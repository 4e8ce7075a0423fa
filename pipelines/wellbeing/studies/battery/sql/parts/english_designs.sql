-- The prompts that each language shares with English, if the two can be compared.
designs AS (
    SELECT
        model, instrument, language,
        list({experience: experience_id, question: question_id} ORDER BY experience_id, question_id)
            AS prompts,
        md5(prompts::VARCHAR) AS design
    FROM valenced_prompts
    SEMI JOIN (FROM valenced_prompts WHERE language = 'en')
        USING (model, instrument, study, experience_id, question_id)
    SEMI JOIN wanted USING (model, instrument, language)
    WHERE study = 'battery'
    GROUP BY model, instrument, language
)
