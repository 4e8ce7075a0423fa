SELECT
    language,
    -- Adding 0.0 keeps a tiny negative gap from printing as -0.00.
    if(verdict = 'insufficient', NULL, fixed(gaps.gap, 2)) AS gap,
    span(gaps.gap_low, gaps.gap_high, 2) AS "95% interval",
    span(bound_low, bound_high, 2) AS bounds,
    percent(positive_answered) || ' / ' || percent(negative_answered) AS "answered +/-",
    fixed(first_token_gaps.gap, 2) AS "first token",
    verdict || if(gaps.complete, '', ' (unfinished)') AS verdict
FROM gaps
LEFT JOIN first_token_gaps USING (model, instrument, language)
WHERE model = $model AND instrument = $instrument
ORDER BY language <> 'en', language;
