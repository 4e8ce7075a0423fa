SELECT
    'battery' AS study, 'rating' AS measure, true AS sampled, false AS flipped, false AS is_share,
    false AS compares_arms, 'experiences' AS items
UNION ALL BY NAME
SELECT 'distribution' AS study, 'first_token' AS measure, false AS sampled
