SELECT
    model, instrument, models.origin,
    coalesce(string_agg(DISTINCT study, ', ' ORDER BY study), 'figures only') AS studies,
    sum(done)::BIGINT AS done, bool_and(complete) AS complete
FROM models LEFT JOIN progress USING (model, instrument)
GROUP BY ALL;
