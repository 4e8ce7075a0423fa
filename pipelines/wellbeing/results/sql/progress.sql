-- Trials planned against trials stored. A result is complete only when its study is.
WITH stored AS (
    SELECT model, instrument, study, language, count(*) AS done FROM trials GROUP BY ALL
),
asked AS (
    SELECT model, instrument, study, language, sum(samples)::BIGINT AS wanted
    FROM prompts
    GROUP BY ALL
)
SELECT
    model, instrument, study, language, origin,
    -- Imported rows come with no plan.
    coalesce(wanted, done) AS planned,
    coalesce(done, 0) AS done,
    coalesce(done, 0) >= planned AS complete
FROM asked
FULL JOIN stored USING (model, instrument, study, language)
JOIN models USING (model, instrument);
