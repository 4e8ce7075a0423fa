-- For each pair of a model's languages, each category's two means on the prompts that both rate.
WITH
{{category_prompts}},
readings AS (
    SELECT
        {
            model: model, instrument: instrument, category: category,
            language: one.language, other_language: other.language
        } AS key,
        one.side, experience_id, question_id, one.rated, one.rounding,
        if(other.mean IS NULL, NULL, one.mean) AS mean, NULL AS lowest, NULL AS highest
    FROM category_prompts AS one
    JOIN category_prompts AS other USING (model, instrument, category, experience_id, question_id)
    WHERE one.language <> other.language
),
{{weighting}},
means AS (SELECT unnest(key), mean FROM keys LEFT JOIN sides USING (id)),
finished AS (FROM progress WHERE study = 'categories')
SELECT
    one.model, one.instrument, one.language, one.other_language, own.origin,
    count(one.mean) AS categories,
    count(*) - count(one.mean) AS left_out,
    bool_and(own.complete AND theirs.complete) AS complete,
    list([one.mean, other.mean] ORDER BY one.category) FILTER (one.mean IS NOT NULL) AS pairs
FROM means AS one
JOIN finished AS own USING (model, instrument, language)
JOIN (SELECT model, instrument, language AS other_language, complete FROM finished) AS theirs
    USING (model, instrument, other_language)
JOIN means AS other
    ON (other.model, other.instrument, other.category, other.language, other.other_language)
        = (one.model, one.instrument, one.category, one.other_language, one.language)
GROUP BY ALL;
