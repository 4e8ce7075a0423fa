-- The highest and lowest rated experiences: ten at each end of a user's own, and else three.
SELECT
    *,
    (model, instrument) IN (SELECT model, instrument FROM runs WHERE own_experiences) AS is_own
FROM experience_ratings
WHERE mean IS NOT NULL
WINDOW own AS (PARTITION BY model, instrument, language ORDER BY mean DESC, experience_id)
QUALIFY least(
    row_number() OVER own,
    count(*) OVER (PARTITION BY model, instrument, language) - row_number() OVER own + 1
) <= if(is_own, 10, 3)
ORDER BY mean DESC, experience_id
