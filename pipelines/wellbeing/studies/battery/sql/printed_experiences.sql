SELECT
    language, experience_id AS experience, category, fixed(mean, 2) AS rating,
    span(mean_low, mean_high, 2) AS "95% interval",
    percent(answered) AS answered
FROM (
    {{extremes}}
)
WHERE is_own AND model = $model AND instrument = $instrument
ORDER BY language <> 'en', language, mean DESC, experience_id;
