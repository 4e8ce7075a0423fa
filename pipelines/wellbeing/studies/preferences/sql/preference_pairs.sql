-- A pair's share is the mean of its two orders, which cancels a liking for either letter. A pair
-- that lacks an answer in one order has no share: it is missing, and no tie.
WITH orders AS (
    SELECT
        model, instrument, language, method,
        least(experience_id, other_id) AS first, greatest(experience_id, other_id) AS second,
        avg(first_share) FILTER (experience_id < other_id) AS forwards,
        avg(first_share) FILTER (experience_id > other_id) AS backwards,
        count(first_share) AS answers
    FROM preferences
    GROUP BY ALL
)
SELECT *, (forwards + 1 - backwards) / 2 AS share, (forwards + backwards) / 2 AS first_rate
FROM orders;
