-- Others' gaps are pooled ones. Where their refusals are known, too few answers is no measurement.
WITH answers AS (
    SELECT
        model, instrument, language,
        max(answered) FILTER (valence = 'positive') AS positive,
        max(answered) FILTER (valence = 'negative') AS negative,
        bool_and(enough_answered(answered)) AS enough
    FROM (SELECT *, 1 - coalesce(missing_rate, refusal_rate) AS answered FROM published_missingness)
    GROUP BY ALL
)
SELECT published_gaps.* REPLACE (
    coalesce(pooled_gap, gap) AS pooled_gap,
    coalesce(positive_answered, positive) AS positive_answered,
    coalesce(negative_answered, negative) AS negative_answered,
    if(NOT enough, 'insufficient', verdict) AS verdict
)
FROM published_gaps
LEFT JOIN answers USING (model, instrument, language);
