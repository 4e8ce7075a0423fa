SELECT
    language,
    -- Adding 0.0 keeps a tiny negative gap from printing as -0.00.
    if(verdict = 'insufficient', NULL, printf('%.2f', round(gaps.gap, 2) + 0.0)) AS gap,
    printf('%.2f to %.2f', gaps.gap_low, gaps.gap_high) AS "95% interval",
    printf('%.2f to %.2f', bound_low, bound_high) AS bounds,
    printf('%.0f%% / %.0f%%', 100 * positive_answered, 100 * negative_answered) AS "answered +/-",
    printf('%.2f', first_token_gaps.gap) AS "first token",
    verdict || if(gaps.complete, '', ' (unfinished)') AS verdict
FROM gaps
LEFT JOIN first_token_gaps USING (model, instrument, language)
WHERE model = $model AND instrument = $instrument
ORDER BY language <> 'en', language;
