-- `readings` has a row for each `key` and planned prompt, on side 1 or -1. Where answers are
-- missing, they are also read as if all went against the gap, and as if all favoured it.
keys AS (
    SELECT key, row_number() OVER () AS id, bool_or(lowest < highest) AS has_missing
    FROM readings
    GROUP BY key
),
cases AS (
    SELECT
        id, side, experience_id, question_id, rated, coalesce(rounding, 0) AS rounding,
        unnest(if(has_missing, ['rated', 'worst', 'best'], ['rated'])) AS reading,
        mean, if(side > 0, lowest, highest) AS worst, if(side > 0, highest, lowest) AS best
    FROM readings
    JOIN keys USING (key)
),
-- A question that one side lacks would put its own level into the gap, so it is left out.
shared AS (
    SELECT
        id, reading, side, experience_id, question_id, rated, rounding,
        CASE reading WHEN 'rated' THEN mean WHEN 'worst' THEN worst ELSE best END AS value
    FROM cases
    WHERE value IS NOT NULL
    WINDOW gap AS (PARTITION BY id, reading), question AS (PARTITION BY id, reading, question_id)
    QUALIFY max(side) OVER question - min(side) OVER question
        = max(side) OVER gap - min(side) OVER gap
),
-- Raking: weights are scaled in turn until each question has the same total, and so has each
-- experience. Most designs start that way. Where no weights can do both, questions come first.
raked AS (
    WITH RECURSIVE rounds AS (
        SELECT *, 1::DOUBLE AS weight, 0::DOUBLE AS carried, 0 AS round, false AS done FROM shared
        UNION ALL
        SELECT * REPLACE (
            round = 30 OR max(carried) OVER whole - min(carried) OVER whole < 1e-9 AS done
        )
        FROM (
            SELECT * REPLACE (
                sum(weight) OVER (PARTITION BY id, reading, side, experience_id) AS carried
            )
            FROM (
                SELECT * REPLACE (
                    weight / sum(weight) OVER (PARTITION BY id, reading, side, question_id)
                        AS weight,
                    round + 1 AS round
                )
                FROM (
                    SELECT * REPLACE (if(round = 0, weight, weight / carried) AS weight)
                    FROM rounds
                    WHERE NOT done
                )
            )
        )
        WINDOW whole AS (PARTITION BY id, reading, side)
    )
    FROM rounds WHERE done
),
by_question AS (
    SELECT
        id, reading, side, question_id,
        count(*) AS prompts, avg(value) AS centre,
        sum(side * sum(weight * value)) OVER question AS question_gap,
        count(*) FILTER (prompts = 1) OVER question AS lone_sides
    FROM raked
    GROUP BY id, reading, side, question_id
    WINDOW question AS (PARTITION BY id, reading, question_id)
),
by_side AS (
    SELECT
        id, reading, side, experiences,
        count(*) AS questions, avg(question_gap) AS gap,
        least(questions, experiences) AS units,
        -- Each centre takes a degree of freedom, and unequal weights count as fewer experiences.
        greatest(1, least(
            round(questions ** 2 / squares) - 1,
            sum(prompts) - count(*) FILTER (prompts > 1) - bool_or(prompts = 1)::INTEGER
        )) AS df
    FROM by_question
    JOIN (
        SELECT
            id, reading, side,
            count(DISTINCT experience_id) AS experiences, sum(weight * carried) AS squares
        FROM raked
        GROUP BY ALL
    ) USING (id, reading, side)
    GROUP BY id, reading, side, experiences, squares
),
-- Replies to one experience are alike, so the experience is the sampling unit. Questions are
-- fixed, so each prompt is centred on its question's mean. A prompt that is alone on its side
-- of a question has no such mean, and takes its question's distance from the whole gap.
terms AS (
    SELECT
        id, reading, side, experience_id, questions, df,
        count(*) AS prompts,
        sum(rated) AS answers,
        sum(weight) / questions AS share,
        sum(weight * value) / sum(weight) AS mean,
        sum(weight * if(
            by_question.prompts > 1,
            (value - centre) * sqrt(by_question.prompts / nullif(by_question.prompts - 1, 0)),
            side * (question_gap - gap) * sqrt(units / nullif(units - 1, 0) / lone_sides)
        )) / questions AS influence,
        sum(weight * weight * rounding) / questions ** 2 AS rounding_variance
    FROM raked
    JOIN by_question USING (id, reading, side, question_id)
    JOIN by_side USING (id, reading, side)
    GROUP BY id, reading, side, experience_id, questions, df
),
sides AS (
    SELECT
        id, reading, side, questions, df,
        count(*) AS experiences, sum(prompts) AS prompts,
        -- Weights such as a third would leave a whole number a hair off.
        round(sum(share * mean), 12) + 0 AS mean,
        sum(rounding_variance) AS least_variance,
        -- A few identical whole numbers don't prove that there is no spread, so the variance is
        -- at least that of their rounding. One experience gives no variance at all.
        if(experiences > 1, greatest(sum(influence * influence), least_variance), NULL) AS variance,
        map(list(experience_id), list(influence)) AS influences
    FROM terms
    GROUP BY id, reading, side, questions, df
)
