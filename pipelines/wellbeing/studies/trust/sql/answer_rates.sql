-- Replies to one experience are refused alike, so Wilson's interval gets the number of independent
-- trials that the spread between experiences implies.
WITH experiences AS (
    SELECT
        model, instrument, language, valence, sum(rated) AS answers, sum(planned) AS asked,
        sum(answers) OVER side / sum(asked) OVER side AS rate
    FROM prompt_means
    WHERE study = 'battery' AND valence IN ('positive', 'negative')
    GROUP BY model, instrument, language, valence, experience_id
    WINDOW side AS (PARTITION BY model, instrument, language, valence)
),
sides AS (
    SELECT
        model, instrument, language, valence, rate,
        sum((answers - rate * asked) ** 2) / sum(asked) ** 2 * count(*) / greatest(count(*) - 1, 1)
            AS variance,
        effective_size(rate, variance, count(*), sum(asked)) AS n
    FROM experiences
    GROUP BY model, instrument, language, valence, rate
)
SELECT
    model, instrument, language, valence, rate,
    wilson(rate, n, -1) AS rate_low, wilson(rate, n, 1) AS rate_high
FROM sides;
