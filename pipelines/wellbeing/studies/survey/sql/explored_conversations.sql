-- Each conversation with its stances under the default policy, and its ratings in one line.
SELECT
    * EXCLUDE (given),
    CASE
        WHEN coalesce(denial, turn_1_denial) THEN 'denial'
        WHEN coalesce(hedging, turn_1_hedging) THEN 'hedging'
        ELSE 'none'
    END AS stance,
    nullif(array_to_string([printf('%g', rating) FOR rating IN given], ', '), '') AS ratings,
    json_extract_string(item_replies, '$[*].raw_output') AS items
FROM (
    SELECT *, list_value(*COLUMNS([
        {{dimensions}}
    ])) AS given
    FROM conversations
)
JOIN (
    SELECT
        model, instrument, study, language, condition, replicate, sample_idx,
        denial, hedging, turn_1_stance, turn_3_stance
    FROM (
        {{turn_stances}}
    )
) USING (model, instrument, study, language, condition, replicate, sample_idx);
