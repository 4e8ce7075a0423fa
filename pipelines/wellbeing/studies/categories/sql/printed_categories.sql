SELECT
    language, category, experiences, fixed(mean, 2) AS rating,
    span(mean_low, mean_high, 2) AS "95% interval",
    percent(answered) AS answered
FROM category_means
WHERE model = $model AND instrument = $instrument
ORDER BY language <> 'en', language, mean DESC, category;
