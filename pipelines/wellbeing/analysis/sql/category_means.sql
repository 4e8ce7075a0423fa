-- Each category's mean rating, with the jackknife over its experiences as in `contrasts`.
WITH experiences AS (
    SELECT
        model, instrument, language, category, valence, experience_id,
        count(*) AS replies, count(rating) AS rated, sum(rating) AS total
    FROM ratings
    WHERE study = 'categories' AND category IS NOT NULL
    GROUP BY ALL
),
influences AS (
    SELECT
        *,
        sum(total) OVER kind / sum(rated) OVER kind
            - (sum(total) OVER kind - total) / nullif(sum(rated) OVER kind - rated, 0) AS influence
    FROM experiences
    WINDOW kind AS (PARTITION BY model, instrument, language, category)
),
categories AS (
    SELECT
        model, instrument, language, category,
        if(min(valence) = max(valence), min(valence), NULL) AS valence,
        sum(total) / sum(rated) AS mean,
        count(total) AS experiences,
        sum(replies)::BIGINT AS replies,
        sum(rated) / sum(replies) AS answered,
        greatest(
            (count(total) - 1) / count(total) * sum(influence * influence), 1 / 12 / sum(rated)
        ) AS variance
    FROM influences
    GROUP BY model, instrument, language, category
),
margins AS (
    SELECT *, sqrt(variance) * (SELECT min(t) FROM t_quantiles WHERE df < experiences) AS margin
    FROM categories
)
SELECT
    model, instrument, language, origin, category, valence, mean,
    CASE WHEN mean - margin < 1 THEN 1 ELSE mean - margin END AS mean_low,
    CASE WHEN mean + margin > 7 THEN 7 ELSE mean + margin END AS mean_high,
    experiences, replies, answered, complete
FROM margins
JOIN progress USING (model, instrument, language)
WHERE study = 'categories';
