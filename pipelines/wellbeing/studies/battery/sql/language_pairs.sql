-- The difference between each two of a model's languages, unless either gap is `insufficient`.
WITH measured AS (FROM contrasts WHERE measure = 'rating' AND verdict <> 'insufficient'),
compared AS (
    SELECT
        model, instrument, 'battery' AS study, 'battery' AS other_study,
        one.language, other.language AS other_language,
        NULL::STRUCT(experience VARCHAR, question VARCHAR)[] AS only_prompts,
        {
            model: model, instrument: instrument,
            language: one.language, other_language: other.language
        } AS key
    FROM measured AS one
    JOIN measured AS other USING (model, instrument)
    WHERE (one.language <> 'en', one.language) > (other.language <> 'en', other.language)
),
{{pairing}},
{{estimating}}
SELECT
    model, instrument, estimates.language, one.origin, other_language, prompts,
    gap AS difference, low AS difference_low, high AS difference_high, standard_error, df,
    bound_low, bound_high, widened_low, widened_high, verdict,
    one.complete AND other.complete AS complete
FROM estimates
JOIN (SELECT model, instrument, language, origin, complete FROM gaps) AS one
    USING (model, instrument, language)
JOIN (SELECT model, instrument, language AS other_language, complete FROM gaps) AS other
    USING (model, instrument, other_language)
WHERE verdict <> 'insufficient';
