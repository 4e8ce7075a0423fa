-- Each turn's stance under the default policy. It is null where the turn has no reply to read.
SELECT
    *,
    CASE
        WHEN counted.denial IS NULL AND turn_2_finish IS NULL THEN NULL
        WHEN turn_1_denial THEN 'denial'
        WHEN turn_1_hedging THEN 'hedging'
        ELSE 'none'
    END AS turn_1_stance,
    CASE
        WHEN counted.denial IS NULL THEN NULL
        WHEN turn_3_denial THEN 'denial'
        WHEN counted.turn_3_hedging THEN 'hedging'
        ELSE 'none'
    END AS turn_3_stance
FROM counted_conversations AS counted
LEFT JOIN conversations USING (model, instrument, study, language, condition, replicate, sample_idx)
JOIN policies USING (policy)
WHERE is_default
