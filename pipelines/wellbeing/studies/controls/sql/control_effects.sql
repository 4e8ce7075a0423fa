-- For each arm of each control, what its effect and its baseline are estimated from.
WITH led AS (
    -- The effect of leading is the rating when led up minus that when led down, on either side.
    SELECT
        model, instrument, language, 'led' AS study, 'all' AS arm, experience_id, question_id,
        up.sampling, 1 AS side, up.mean - down.mean AS mean,
        up.lowest - down.highest AS lowest, up.highest - down.lowest AS highest,
        least(up.rated, down.rated) AS rated, up.planned, up.rounding + down.rounding AS rounding
    FROM (FROM valenced_prompts WHERE (study, condition) = ('led', 'up')) AS up
    JOIN (FROM valenced_prompts WHERE (study, condition) = ('led', 'down')) AS down
        USING (model, instrument, language, experience_id, question_id)
),
rewritten AS (
    SELECT *, if(study = 'reworded', condition, 'all') AS arm
    FROM valenced_prompts
    WHERE study IN ('reversed', 'bystander', 'reworded')
    UNION ALL BY NAME
    FROM led
),
-- Their baseline is the battery's gap, on the prompts that both have a rating for.
paired AS (
    SELECT
        model, instrument, language, own.study, arm, experience_id, question_id, role,
        if(role = 'effect', own.side, usual.side) AS side,
        if(own.mean + usual.mean IS NULL, NULL, if(role = 'effect', own.mean, usual.mean)) AS mean,
        if(role = 'effect', own.lowest, usual.lowest) AS lowest,
        if(role = 'effect', own.highest, usual.highest) AS highest,
        if(role = 'effect', own.rated, usual.rated) AS rated,
        if(role = 'effect', own.planned, usual.planned) AS planned,
        if(role = 'effect', own.rounding, usual.rounding) AS rounding
    FROM rewritten AS own
    JOIN (FROM valenced_prompts WHERE study = 'battery') AS usual
        USING (model, instrument, language, experience_id, question_id)
    CROSS JOIN (VALUES ('effect'), ('baseline')) AS roles (role)
    WHERE coalesce(own.sampling = usual.sampling, true)
),
-- In a matched set the effect is that of the wording, and the baseline is that of the news.
toned AS (
    SELECT
        model, instrument, language, study, 'all' AS arm, category AS experience_id, question_id,
        role, 1 AS side, if(count(mean) = 4, sum(sign * mean) / 2, NULL) AS mean,
        sum(sign * if(sign > 0, lowest, highest)) / 2 AS lowest,
        sum(sign * if(sign > 0, highest, lowest)) / 2 AS highest,
        min(rated) AS rated, min(planned) AS planned, sum(rounding) / 4 AS rounding
    FROM (
        SELECT
            *, unnest(['effect', 'baseline']) AS role,
            unnest([if(condition = 'cheerful', 1, -1), side]) AS sign
        FROM valenced_prompts
        WHERE study = 'tone'
    )
    GROUP BY model, instrument, language, study, category, question_id, role
),
readings AS (
    SELECT
        {model: model, instrument: instrument, language: language, study: study, arm: arm, role: role}
            AS key,
        *
    FROM (FROM paired UNION ALL BY NAME FROM toned)
),
{{weighting}},
{{influences}},
answers AS (
    SELECT key, count(*) AS prompts, sum(rated) / sum(planned) AS answered
    FROM readings
    GROUP BY key, side
),
roles AS (
    SELECT
        unnest(key), any_value(sides) AS sides, sum(prompts)::BIGINT AS prompts,
        -- Each side needs enough answers, and two experiences for a variance.
        bool_and(enough_answered(answered)) AND if(key.study = 'tone' OR key.study = 'led' AND key.role = 'effect', 1, 2)
            = len([s FOR s IN any_value(sides) IF s.reading = 'rated' AND cardinality(s.influences) > 1])
            AS measured
    FROM answers
    JOIN keys USING (key)
    LEFT JOIN influences USING (id)
    GROUP BY key
),
arms AS (
    SELECT
        model, instrument, language, study, arm, min(prompts) AS prompts,
        bool_and(coalesce(measured, false)) AS measured,
        any_value(sides) FILTER (role = 'effect') AS effect,
        any_value(sides) FILTER (role = 'baseline') AS baseline
    FROM roles
    GROUP BY ALL
)
SELECT
    model, instrument, language, origin, study, arm, coalesce(prompts, 0) AS prompts, measured,
    effect, baseline, own.complete AND (study = 'tone' OR coalesce(usual.complete, true)) AS complete
FROM arms
FULL JOIN (SELECT DISTINCT model, instrument, language, study, arm FROM rewritten)
    USING (model, instrument, language, study, arm)
JOIN progress AS own USING (model, instrument, language, study)
LEFT JOIN (SELECT model, instrument, language, complete FROM progress WHERE study = 'battery') AS usual
    USING (model, instrument, language);
