-- Each study whose prompts are averaged like the battery's. A study gives only what differs.
WITH listed AS (
    {{measure}}
)
SELECT
    study,
    -- The name of its gap in `contrasts`. Without one it gets no gap.
    measure,
    -- False if it stores probabilities in place of sampled replies.
    coalesce(sampled, true) AS sampled,
    -- True if the lowest number is the best answer.
    coalesce(flipped, false) AS flipped,
    -- True if an answer is 0 or 1, and no rating.
    coalesce(is_share, false) AS is_share,
    coalesce(compares_arms, false) AS compares_arms,
    -- The section of the instrument that its `experience_id` names.
    coalesce(items, 'experiences') AS items
FROM listed;
