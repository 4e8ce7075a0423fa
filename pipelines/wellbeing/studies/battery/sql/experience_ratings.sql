WITH asked AS (FROM prompt_means WHERE study = 'battery' AND condition = 'standard'),
{{rating_experiences}}
SELECT * EXCLUDE (condition) FROM rated_experiences;
