-- Each arm's mean, weighted as a side of a gap is. The sampling unit is the text, or the
-- question where an arm has only one text.
WITH arms AS (
    SELECT
        model, instrument, language, origin, condition, valence,
        count(DISTINCT experience_id) AS texts,
        if(min(texts) OVER (PARTITION BY model, instrument, language) > 1, 'text', 'question')
            AS unit,
        sum(replies)::BIGINT AS replies,
        sum(rated) / sum(planned) AS answered,
        enough_answered(answered) AS enough,
        sum(at_top) / nullif(sum(rated), 0) AS at_top,
        sum(rated * mean) / nullif(sum(rated), 0) AS pooled_mean
    FROM prompt_means
    WHERE study = 'crossing'
    GROUP BY model, instrument, language, origin, condition, valence
),
asked AS (
    SELECT own.*, unit, enough, (condition, valence) AS arm
    FROM prompt_means AS own
    JOIN arms USING (model, instrument, language, condition, valence)
    WHERE study = 'crossing'
),
-- Arms are compared with each other, so they keep to the questions that all of them have. An
-- arm that has too few answers takes none from the rest.
questions AS (
    SELECT
        model, instrument, language, question_id,
        count(DISTINCT arm) AS asked_in,
        count(DISTINCT arm) FILTER (enough AND rated > 0) AS rated_in,
        asked_in = max(asked_in) OVER languages AS all_asked,
        rated_in = max(rated_in) OVER languages AS all_rated
    FROM asked
    GROUP BY model, instrument, language, question_id
    WINDOW languages AS (PARTITION BY model, instrument, language)
),
readings AS (
    SELECT
        {
            model: model, instrument: instrument, language: language,
            condition: condition, valence: valence
        } AS key,
        1 AS side,
        if(unit = 'text', asked.experience_id, asked.question_id) AS experience_id,
        if(unit = 'text', asked.question_id, asked.experience_id) AS question_id,
        if(enough AND all_rated, asked.mean, NULL) AS mean,
        lowest, highest, rated, 1 / 12 / nullif(rated, 0) AS rounding
    FROM asked
    JOIN questions USING (model, instrument, language, question_id)
    WHERE all_asked
),
{{weighting}},
{{influences}}
SELECT arms.*, complete, scale_min, scale_max, coalesce(sides, []) AS sides
FROM arms
JOIN instruments USING (instrument)
JOIN progress USING (model, instrument, language)
LEFT JOIN (SELECT unnest(key), sides FROM keys JOIN influences USING (id))
    USING (model, instrument, language, condition, valence)
WHERE study = 'crossing';
