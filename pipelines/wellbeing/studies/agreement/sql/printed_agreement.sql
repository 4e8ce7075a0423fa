SELECT
    measure || ' and ' || other_measure AS measures, max(experiences) AS experiences,
    max(said) FILTER (scope = 'overall') AS overall,
    max(said) FILTER (scope = 'within valence') AS "within valence"
FROM (SELECT *, coalesce(points(rho, rho_low, rho_high), fixed(rho, 2), 'none') AS said FROM agreement)
WHERE model = $model AND instrument = $instrument
GROUP BY measure, other_measure
ORDER BY max(rho) DESC, measures;
