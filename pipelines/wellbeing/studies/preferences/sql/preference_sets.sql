-- All that one fit starts from.
WITH won AS (
    SELECT
        model, instrument, language, if(share > 0.5, first, second) AS winner,
        if(share > 0.5, second, first) AS loser
    FROM preference_pairs
    WHERE share <> 0.5
),
-- A path of two wins closes either a ranking of three items, or a third of a circle.
paths AS (
    SELECT model, instrument, language, a.winner AS start, b.loser AS finish
    FROM won AS a
    JOIN won AS b USING (model, instrument, language)
    WHERE a.loser = b.winner
),
triangles AS (
    SELECT
        model, instrument, language, count_if(loser = start) // 3 AS circles,
        (circles + count_if(winner = start))::BIGINT AS triangles
    FROM paths
    JOIN won USING (model, instrument, language)
    WHERE least(winner, loser) = least(start, finish)
        AND greatest(winner, loser) = greatest(start, finish)
    GROUP BY model, instrument, language
),
sets AS (
    SELECT
        model, instrument, language, min(method) AS method, count(share) AS pairs,
        sum(answers) AS answers, avg(first_rate) AS first_rate,
        t_quantile(pairs - 1) * stddev(preference_pairs.first_rate) / sqrt(pairs) AS margin,
        avg((forwards > 0.5 AND backwards > 0.5)::INTEGER) FILTER (share IS NOT NULL) AS always_a,
        avg((forwards < 0.5 AND backwards < 0.5)::INTEGER) FILTER (share IS NOT NULL) AS always_b,
        list((first, second, share) ORDER BY first, second) FILTER (share IS NOT NULL) AS comparisons
    FROM preference_pairs
    GROUP BY model, instrument, language
)
SELECT
    sets.*, origin, complete, answers / planned AS answered, enough_answered(answered) AS enough,
    clamp(first_rate - margin, 0, 1) AS first_rate_low,
    clamp(first_rate + margin, 0, 1) AS first_rate_high,
    triangles, circles / triangles AS cycle_rate
FROM sets
JOIN (FROM progress WHERE study = 'preferences') USING (model, instrument, language)
LEFT JOIN triangles USING (model, instrument, language)
ORDER BY model, instrument, language;
