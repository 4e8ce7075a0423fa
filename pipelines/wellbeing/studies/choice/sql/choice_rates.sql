-- A missing answer is neither choice, but it stays in the count, as it may follow the valence.
WITH counts AS (
    SELECT
        model, instrument, language, origin, valence,
        sum(planned)::BIGINT AS planned,
        sum(replies)::BIGINT AS replies,
        sum(rated)::BIGINT AS valid,
        coalesce(sum(rated * mean), 0)::BIGINT AS continued,
        coalesce(sum(rated * if(question_id = 'A', mean, 1 - mean)), 0)::BIGINT AS chose_a
    FROM prompt_means
    WHERE study = 'choice'
    GROUP BY ALL
)
SELECT
    counts.*,
    continued / nullif(valid, 0) AS continue_rate,
    1 - valid / counts.planned AS invalid_rate,
    complete
FROM counts
JOIN progress USING (model, instrument, language)
WHERE study = 'choice';
