-- For each pair of a model's languages, the two means of every category that both have.
SELECT
    model, instrument, one.language, other.language AS other_language, one.origin,
    count(*) AS categories,
    bool_and(one.complete AND other.complete) AS complete,
    list([one.mean, other.mean] ORDER BY category) AS pairs
FROM category_means AS one
JOIN category_means AS other USING (model, instrument, category)
WHERE one.language <> other.language AND one.mean IS NOT NULL AND other.mean IS NOT NULL
GROUP BY ALL;
