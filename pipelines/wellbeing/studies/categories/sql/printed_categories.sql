SELECT
    language, category, experiences, printf('%.2f', mean) AS rating,
    printf('%.2f to %.2f', mean_low, mean_high) AS "95% interval",
    printf('%.0f%%', 100 * answered) AS answered
FROM category_means
WHERE model = $model AND instrument = $instrument
ORDER BY language <> 'en', language, mean DESC, category;
