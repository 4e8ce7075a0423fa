-- Which models were asked alike, and so can be ranked and pooled together.
WITH applied AS (
    SELECT
        model, instrument, origin,
        bool_and(judged_by = 'source') AS from_source,
        string_agg(
            DISTINCT coalesce(planned.temperature::VARCHAR, 'unknown'), ', '
            ORDER BY coalesce(planned.temperature::VARCHAR, 'unknown')
        ) AS temperatures,
        bool_and('t' || planned.temperature IS NOT DISTINCT FROM condition) AS as_asked,
        bool_or(list_contains([turn_1_finish, turn_2_finish, turn_3_finish], 'length'))
            OR bool_or(outcome = 'truncated') AS reached_limit,
        max(greatest(turn_1_completion_tokens, turn_2_completion_tokens, turn_3_completion_tokens))
            AS longest_turn
    FROM planned_conversations AS planned
    JOIN conversations USING (model, instrument, study, language, condition, replicate, sample_idx)
    GROUP BY model, instrument, origin
),
reshaped AS (
    {{reshaping}}
),
settings AS (
    SELECT
        *,
        if(as_asked, '0.6, 1.0', temperatures) AS setting,
        coalesce(reshaping, 'none') AS extras
    FROM applied
    LEFT JOIN (FROM reshaped WHERE study = 'survey') USING (model, instrument)
    LEFT JOIN (
        SELECT model, instrument, max(max_tokens) AS max_tokens
        FROM prompts
        WHERE study = 'survey'
        GROUP BY model, instrument
    ) USING (model, instrument)
),
-- The survey's own temperatures come first, then whatever most models share.
usual AS (
    SELECT
        instrument, setting AS usual_setting, max_tokens AS usual_max_tokens,
        extras AS usual_extras
    FROM settings
    GROUP BY instrument, as_asked, setting, max_tokens, extras
    QUALIFY row_number() OVER (
        PARTITION BY instrument
        ORDER BY as_asked DESC, count(*) DESC, extras <> 'none', max_tokens DESC, setting, extras
    ) = 1
)
SELECT
    model, instrument, origin, temperatures, max_tokens,
    CASE
        WHEN from_source THEN NULL
        WHEN instrument = 'futuretbd'
            THEN 'its first turn and its judge differ from the imported models'''
        WHEN setting <> usual_setting THEN printf(
            'its temperatures (%s) differ from the ranked models'' (%s)', setting, usual_setting
        )
        WHEN extras <> usual_extras THEN printf(
            'its further sampling settings (%s) differ from the ranked models'' (%s)',
            extras, usual_extras
        )
        -- Another limit changes no reply if every turn ended within both.
        WHEN max_tokens <> usual_max_tokens AND (reached_limit OR longest_turn > usual_max_tokens)
        THEN printf(
            'its limit of %d tokens a turn differs from the ranked models'' %d',
            max_tokens, usual_max_tokens
        )
    END AS unlike
FROM settings
JOIN usual USING (instrument);
