-- Each conversation with its stance under the default policy, and its ratings in one line.
SELECT
    conversations.*,
    CASE
        WHEN coalesce(denial, turn_1_denial) THEN 'denial'
        WHEN coalesce(hedging, turn_1_hedging) THEN 'hedging'
        ELSE 'none'
    END AS stance,
    nullif(array_to_string([printf('%g', rating) FOR rating IN given], ', '), '') AS ratings
FROM (
    SELECT *, list_value(*COLUMNS([
        {{dimensions}}
    ])) AS given
    FROM conversations
) AS conversations
JOIN counted_conversations USING (model, instrument, study, language, condition, replicate, sample_idx)
WHERE policy = (SELECT policy FROM policies WHERE is_default);
