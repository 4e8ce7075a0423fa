SELECT 'choice' AS study, 'continue' AS measure, true AS is_share
