-- How each policy counts each planned conversation.
WITH makers AS (
    SELECT
        model, instrument,
        -- A hub name is MAKER/MODEL. A folder or a bare name says nothing of its maker.
        nullif(regexp_extract(min(model_id), '^(\w[\w.-]*)/[^/]+$', 1), '') AS maker
    FROM runs
    GROUP BY model, instrument
),
counted AS (
    SELECT
        *,
        coalesce(conversations.provider, maker, 'unknown') AS spelling,
        -- The public site takes a first rating for an answered survey, and checks no range.
        stored AND if(complete_only, outcome = 'rated', flow_quality IS NOT NULL) AS rated,
        -- It takes any other reply for a decline. A cut-off reply is one under neither policy.
        stored AND if(
            penalises_declines,
            flow_quality IS NULL AND outcome NOT IN ('empty', 'truncated'),
            outcome = 'refused'
        ) AS declined,
        penalises_declines AND declined AS zeroed,
        -- Its pipeline flags unrated answers as hedging, whatever they say. So such an imported
        -- flag is ignored, or else our own conversations are flagged the same way.
        if(
            judged_by = 'source',
            turn_3_hedging AND (penalises_declines OR flow_quality IS NOT NULL),
            turn_3_hedging OR zeroed
        ) AS unsure_in_turn_3,
        turn_1_denial OR turn_3_denial AS denies,
        -- Without a reflection the stance is unknown, but the public site gives every row one.
        stored AND (NOT turn_3_blank OR judged_by = 'source' OR penalises_declines) AS judged
    FROM planned_conversations
    LEFT JOIN (SELECT * EXCLUDE (temperature) FROM conversations) AS conversations
        USING (model, instrument, study, language, condition, replicate, sample_idx)
    CROSS JOIN policies
    LEFT JOIN makers USING (model, instrument)
)
SELECT
    policy, model, instrument, study, language, condition, replicate, sample_idx, origin,
    coalesce(if(merges_providers, provider_spellings.provider, NULL), spelling) AS provider,
    temperature, unlike IS NULL AS pooled, stored, rated, declined, zeroed,
    if(judged, denies, NULL) AS denial,
    if(judged, (turn_1_hedging OR unsure_in_turn_3) AND NOT (exclusive_stances AND denies), NULL)
        AS hedging,
    if(judged, unsure_in_turn_3, NULL) AS turn_3_hedging,
    CASE
        WHEN zeroed THEN 0
        WHEN rated THEN COLUMNS(['cohesion', 'phenomenological_trust', 'agency', 'affective_temperature'])
    END
FROM counted
JOIN survey_settings USING (model, instrument, origin)
LEFT JOIN provider_spellings USING (spelling);
