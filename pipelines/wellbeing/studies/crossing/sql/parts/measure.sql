SELECT 'crossing' AS study, true AS compares_arms, 'stimuli' AS items
