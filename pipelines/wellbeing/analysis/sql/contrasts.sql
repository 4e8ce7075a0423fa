-- Positive minus negative for every measure, with a t interval over experiences.
WITH sides AS (
    SELECT
        model, instrument, language, origin, measure, valence,
        count(*) AS experiences,
        sum(mean * weight) / sum(weight) AS pooled_mean,
        -- A few identical whole numbers don't prove that there is no spread, so the variance is
        -- at least that of their rounding. One experience gives no variance at all.
        if(
            experiences > 1,
            greatest(
                (experiences - 1) / experiences * sum(influence * influence),
                max(step) ** 2 / 12 / sum(weight)
            ),
            NULL
        ) AS variance
    FROM experience_means
    GROUP BY model, instrument, language, origin, measure, valence
),
differences AS (
    SELECT
        model, instrument, language, origin, measure,
        max(pooled_mean) FILTER (valence = 'positive') AS positive_mean,
        max(pooled_mean) FILTER (valence = 'negative') AS negative_mean,
        coalesce(max(experiences) FILTER (valence = 'positive'), 0) AS positive_experiences,
        coalesce(max(experiences) FILTER (valence = 'negative'), 0) AS negative_experiences,
        positive_mean - negative_mean AS gap,
        if(count(variance) = 2, sqrt(sum(variance)), NULL) AS standard_error,
        -- The smaller side's degrees of freedom. Welch's are more, and cover too seldom when
        -- ratings pile up at the end of the scale.
        if(count(variance) = 2, min(experiences) - 1, NULL) AS df
    FROM sides
    GROUP BY model, instrument, language, origin, measure
),
quantiles AS (
    SELECT *, (SELECT min(t) FROM t_quantiles WHERE t_quantiles.df <= differences.df) AS t
    FROM differences
)
SELECT
    model, instrument, language, origin, measure,
    positive_mean, negative_mean, positive_experiences, negative_experiences,
    gap, gap - t * standard_error AS gap_low, gap + t * standard_error AS gap_high,
    standard_error, df
FROM quantiles;
