-- Each gap's half-width, and what is known of each prompt behind it.
WITH spreads AS (
    SELECT model, instrument, language, experience_id, question_id, var_samp(rating) AS variance
    FROM ratings
    WHERE study = 'battery'
    GROUP BY ALL
),
asked AS (
    SELECT
        model, instrument, language,
        list({
            experience: experience_id, question: question_id, valence: valence, planned: planned,
            replies: replies, rated: rated, mean: mean, variance: variance
        } ORDER BY experience_id, question_id) AS prompts
    FROM prompt_means
    LEFT JOIN spreads USING (model, instrument, language, experience_id, question_id)
    WHERE study = 'battery' AND valence IN ('positive', 'negative')
    GROUP BY ALL
)
SELECT
    model, instrument, language, prompts, standard_error,
    t_quantile(df) * standard_error AS half_width
FROM asked
LEFT JOIN (FROM contrasts WHERE measure = 'rating') USING (model, instrument, language);
