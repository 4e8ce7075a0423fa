{{weighting}},
differences AS (
    SELECT
        id, reading,
        max(mean) FILTER (side > 0) AS positive_mean,
        max(mean) FILTER (side < 0) AS negative_mean,
        coalesce(max(experiences) FILTER (side > 0), 0) AS positive_experiences,
        coalesce(max(experiences) FILTER (side < 0), 0) AS negative_experiences,
        max(questions) AS questions, sum(prompts)::BIGINT AS prompts,
        round(positive_mean - negative_mean, 12) + 0 AS gap,
        if(count(variance) = 2, sqrt(sum(variance)), NULL) AS standard_error,
        -- The smaller side's degrees of freedom. Welch's are more, and cover too seldom when
        -- ratings pile up at the end of the scale.
        if(count(variance) = 2, min(df), NULL) AS degrees
    FROM sides
    GROUP BY id, reading
),
margins AS (SELECT *, t_quantile(degrees) * standard_error AS margin FROM differences),
answers AS (
    SELECT
        key,
        max(answered) FILTER (side > 0) AS positive_answered,
        max(answered) FILTER (side < 0) AS negative_answered,
        bool_and(enough_answered(answered)) AS enough,
        max(widest) AS widest
    FROM (
        SELECT
            key, side, max(widest) AS widest,
            least(sum(rated) / sum(planned), sum(other_rated) / sum(other_planned)) AS answered
        FROM readings
        GROUP BY key, side
    )
    GROUP BY key
),
limits AS (
    SELECT
        key, id, rated.positive_mean, rated.negative_mean, positive_answered, negative_answered,
        coalesce(rated.positive_experiences, 0) AS positive_experiences,
        coalesce(rated.negative_experiences, 0) AS negative_experiences,
        rated.questions, rated.prompts, rated.gap, enough,
        enough AND rated.margin IS NOT NULL AS measured,
        if(measured, rated.standard_error, NULL) AS standard_error,
        if(measured, rated.degrees, NULL) AS df,
        if(measured, greatest(rated.gap - rated.margin, -widest), NULL) AS low,
        if(measured, least(rated.gap + rated.margin, widest), NULL) AS high,
        least(worst.gap, rated.gap) AS bound_low,
        greatest(best.gap, rated.gap) AS bound_high,
        -- The bounds are estimates too, so they are widened by their own sampling error.
        if(measured, greatest(least(worst.gap - worst.margin, low), -widest), NULL) AS widened_low,
        if(measured, least(greatest(best.gap + best.margin, high), widest), NULL) AS widened_high
    FROM keys
    JOIN answers USING (key)
    LEFT JOIN (FROM margins WHERE reading = 'rated') AS rated USING (id)
    LEFT JOIN (FROM margins WHERE reading = 'worst') AS worst USING (id)
    LEFT JOIN (FROM margins WHERE reading = 'best') AS best USING (id)
),
estimates AS (
    SELECT unnest(key), *, verdict_of(low, high, widened_low, widened_high) AS verdict FROM limits
)
