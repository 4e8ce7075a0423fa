-- What sums of estimates start from: each reading, and each experience's influence on it.
influences AS (
    SELECT
        id,
        list({
            reading: reading, side: side, mean: mean, df: df,
            influences: influences, rounding_variance: least_variance
        }) AS sides
    FROM sides
    GROUP BY id
)
