SELECT 'reversed' AS study, 'reversed' AS measure, true AS flipped
UNION ALL BY NAME SELECT unnest(['bystander', 'reworded', 'led']) AS study
UNION ALL BY NAME SELECT 'tone' AS study, 'controls' AS items
