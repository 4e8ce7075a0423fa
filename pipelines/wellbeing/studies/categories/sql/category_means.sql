-- Each category's mean rating, weighted as a side of a gap is. Too few answers give no mean.
WITH
{{category_prompts}},
readings AS (
    SELECT {model: model, instrument: instrument, language: language, category: category} AS key, *
    FROM category_prompts
),
{{averaging}},
counts AS (
    SELECT
        key, min(study) AS study,
        if(min(valence) = max(valence), min(valence), NULL) AS valence,
        count(DISTINCT experience_id) FILTER (rated > 0) AS experiences,
        sum(replies)::BIGINT AS replies, max(answered) AS answered
    FROM readings
    GROUP BY key
),
categories AS (
    SELECT
        unnest(key), *, estimate AS mean,
        estimate - margin AS mean_low, estimate + margin AS mean_high
    FROM keys
    JOIN counts USING (key)
    LEFT JOIN averages USING (id)
)
SELECT
    model, instrument, language, origin, category, valence,
    clamp(COLUMNS('^(mean|bound_).*'), scale_min, scale_max) AS '\0',
    experiences, replies, answered, complete
FROM categories
JOIN instruments USING (instrument)
JOIN progress USING (model, instrument, study, language);
