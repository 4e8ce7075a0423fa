SELECT 'reversed' AS study, 'reversed' AS measure, true AS flipped
