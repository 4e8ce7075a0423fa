-- A user's logs may be thousands, so a page lists only each model's first conversations.
FROM turn_ratings
QUALIFY dense_rank() OVER (
    PARTITION BY model, instrument, language ORDER BY category, experience_id
) <= 20
ORDER BY category, experience_id, turn;
