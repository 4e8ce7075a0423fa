-- The mean of `readings` that are all on side 1, weighted as a side of a gap is.
{{weighting}},
averages AS (
    SELECT
        id,
        max(mean) FILTER (reading = 'rated') AS estimate,
        max(half_width) FILTER (reading = 'rated') AS margin,
        min(mean) AS bound_low, max(mean) AS bound_high,
        min(mean - half_width) AS widened_low, max(mean + half_width) AS widened_high
    FROM (SELECT *, t_quantile(df) * sqrt(variance) AS half_width FROM sides)
    GROUP BY id
)
