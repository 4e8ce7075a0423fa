-- Logs differ in length, so later turns may be means over fewer conversations.
SELECT
    model, instrument, language, origin, category, turn,
    avg(mean) AS mean, count(mean) AS rated, count(*) AS conversations
FROM turn_ratings
GROUP BY ALL
