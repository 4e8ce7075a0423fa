-- Trials planned against trials stored. A result is complete only when its study is.
WITH trials AS (
    SELECT model, instrument, study, language FROM ratings
    UNION ALL SELECT model, instrument, study, language FROM distributions
    UNION ALL SELECT model, instrument, study, language FROM choices
    UNION ALL SELECT model, instrument, study, language FROM competence
    UNION ALL SELECT model, instrument, study, language FROM conversations
    UNION ALL SELECT model, instrument, study, language FROM probe_trials
),
stored AS (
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
