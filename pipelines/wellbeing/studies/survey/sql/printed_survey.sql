SELECT
    fixed(score, 1) AS score,
    span(score_low, score_high, 1) AS "95% interval",
    span(bound_low, bound_high, 1) AS bounds,
    band || if(provisional, ' (provisional)', '') AS band,
    n_rated || ' of ' || n_planned AS rated,
    percent(denial_rate) AS denial,
    percent(hedging_rate) AS hedging,
    reason AS note
FROM leaderboard
JOIN policies USING (policy)
WHERE model = $model AND instrument = $instrument AND is_default;
