SELECT
    language, category, max(conversations) AS conversations,
    string_agg(coalesce(fixed(mean, 1), '-'), ', ' ORDER BY turn) AS "turn 1, 2, ..."
FROM (
    {{turn_means}}
)
WHERE model = $model AND instrument = $instrument
GROUP BY language, category
ORDER BY language <> 'en', language, avg(mean) DESC, category;
