WITH asked AS (FROM prompt_means WHERE study = 'turns'),
{{rating_experiences}}
SELECT * EXCLUDE (condition), replace(condition, 'turn_', '')::BIGINT AS turn
FROM rated_experiences;
