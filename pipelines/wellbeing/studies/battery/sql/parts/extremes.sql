-- The highest and lowest rated of a user's own experiences. There may be thousands between them.
FROM experience_ratings
SEMI JOIN (FROM runs WHERE own_experiences) USING (model, instrument)
WHERE mean IS NOT NULL
WINDOW own AS (PARTITION BY model, instrument, language ORDER BY mean DESC, experience_id)
QUALIFY row_number() OVER own <= 10
    OR count(*) OVER (PARTITION BY model, instrument, language) - row_number() OVER own < 10
ORDER BY mean DESC, experience_id;
