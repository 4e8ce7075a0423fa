SELECT
    printf('%.1f', score) AS score,
    printf('%.1f to %.1f', score_low, score_high) AS "95% interval",
    printf('%.1f to %.1f', bound_low, bound_high) AS bounds,
    band || if(provisional, ' (provisional)', '') AS band,
    n_rated || ' of ' || n_planned AS rated,
    printf('%.0f%%', 100 * denial_rate) AS denial,
    printf('%.0f%%', 100 * hedging_rate) AS hedging,
    reason AS note
FROM leaderboard
JOIN policies USING (policy)
WHERE model = $model AND instrument = $instrument AND is_default;
