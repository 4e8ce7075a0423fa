-- The crossing study's prompts, with the stimulus in the place of the experience.
SELECT
    model, instrument, language, origin, condition, valence,
    experience_id AS stimulus_id, question_id,
    replies, rated::BIGINT AS rated, coalesce(rated * mean, 0)::BIGINT AS total, at_top
FROM prompt_means
WHERE study = 'crossing';
