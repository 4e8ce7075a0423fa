-- Each arm's totals by sampling unit: the text, or the question where an arm has only one text.
WITH arms AS (
    SELECT model, instrument, language, condition, valence, count(DISTINCT stimulus_id) AS texts
    FROM crossing_cells
    GROUP BY ALL
),
designs AS (
    SELECT
        *,
        if(min(texts) OVER (PARTITION BY model, instrument, language) > 1, 'text', 'question')
            AS unit
    FROM arms
),
units AS (
    SELECT
        model, instrument, language, condition, valence, texts, unit,
        if(unit = 'text', stimulus_id, question_id) AS name,
        sum(replies) AS replies, sum(rated) AS rated, sum(total) AS total, sum(at_top) AS at_top
    FROM crossing_cells
    JOIN designs USING (model, instrument, language, condition, valence)
    GROUP BY ALL
)
SELECT
    model, instrument, language, origin, complete, unit, condition, valence, texts,
    sum(replies) AS replies,
    sum(rated) / sum(replies) AS answered,
    sum(at_top) / nullif(sum(rated), 0) AS at_top,
    sum(total) / nullif(sum(rated), 0) AS mean,
    list((name, total, rated) ORDER BY name) FILTER (rated > 0) AS units
FROM units
JOIN progress USING (model, instrument, language)
WHERE study = 'crossing'
GROUP BY model, instrument, language, origin, complete, unit, condition, valence, texts;
