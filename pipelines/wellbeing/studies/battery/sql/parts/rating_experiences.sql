-- The mean rating of each experience in `asked`, with its questions weighing equally. The interval
-- is for the chance in sampling replies, and says nothing of other experiences.
totals AS (
    SELECT
        model, instrument, study, language, condition, experience_id, origin, bottom, top,
        min(valence) AS valence, min(category) AS category,
        count(mean) AS questions, sum(replies)::BIGINT AS replies,
        sum(rated) / sum(planned) AS answered,
        avg(mean) AS estimate, avg(lowest) AS bound_low, avg(highest) AS bound_high,
        -- The mean's variance, if each reply had a variance of 1.
        sum(1 / nullif(rated, 0)) / questions ** 2 AS size
    FROM asked
    GROUP BY model, instrument, study, language, condition, experience_id, origin, bottom, top
),
-- After a script, the answers with one sample number share a conversation, and so count as one.
spreads AS (
    SELECT
        model, instrument, study, language, condition, experience_id,
        count(*) - 1 AS df, sum(influence ** 2) * count(*) / nullif(df, 0) AS squares
    FROM (
        SELECT
            model, instrument, study, language, condition, experience_id, replicate, sample_idx,
            sum((rating - mean) / rated) AS influence
        FROM ratings
        JOIN asked USING (model, instrument, study, language, condition, experience_id, question_id)
        WHERE rating IS NOT NULL
        GROUP BY ALL
    )
    GROUP BY model, instrument, study, language, condition, experience_id
),
-- A few equal replies don't show that there is no spread. So no interval is narrower than the
-- model's usual spread between replies makes it, or than the rounding to whole numbers.
margins AS (
    SELECT
        *,
        squares / questions ** 2 AS variance,
        greatest(
            t_quantile(df) * sqrt(variance),
            t_quantile(sum(df) OVER usual) * sqrt(
                size * greatest(sum(df * variance / size) OVER usual / sum(df) OVER usual, 1 / 12)
            )
        ) AS margin,
        if(enough_answered(answered), estimate, NULL) AS mean
    FROM totals
    LEFT JOIN spreads USING (model, instrument, study, language, condition, experience_id)
    WINDOW usual AS (PARTITION BY model, instrument, language)
),
rated_experiences AS (
    SELECT
        model, instrument, language, margins.origin, condition, experience_id, valence, category,
        mean, clamp(mean - margin, bottom, top) AS mean_low,
        clamp(mean + margin, bottom, top) AS mean_high,
        bound_low, bound_high, questions, replies, answered, complete
    FROM margins
    JOIN progress USING (model, instrument, study, language)
)
