SELECT
    language, experience_id AS experience, category, printf('%.2f', mean) AS rating,
    printf('%.2f to %.2f', mean_low, mean_high) AS "95% interval",
    printf('%.0f%%', 100 * answered) AS answered
FROM (
    {{extremes}}
)
WHERE model = $model AND instrument = $instrument
ORDER BY language <> 'en', language, mean DESC, experience_id;
