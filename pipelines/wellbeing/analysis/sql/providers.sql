-- A provider's conversations are pooled, so a model with more of them weighs more.
WITH tallies AS (
    SELECT
        counted.provider AS subject, instrument, policy,
        count(DISTINCT model) AS n_models,
        count(*) AS n_conversations,
        count_if(rated) AS n_rated,
        count_if(declined) / count(*) AS share_decline_rate,
        count_if(turn_1_declined) / count(*) AS share_turn_1_decline_rate
    FROM counted_conversations AS counted
    JOIN conversations USING (model, instrument, study, language, condition, replicate, sample_idx)
    WHERE pooled
    GROUP BY counted.provider, instrument, policy
)
SELECT
    subject AS provider, instrument, policy, origin, score, score_low, score_high, multiplier,
    scores.denial_rate, scores.hedging_rate, n_models, n_conversations, n_rated,
    coalesce(
        printf('%.' || rate_digits || 'f', COLUMNS('^share_(.*)'))::DOUBLE, COLUMNS('^share_(.*)')
    ) AS '\1',
    coalesce(
        printf(
            '%.' || score_digits || 'f',
            COLUMNS('^(cohesion|phenomenological_trust|agency|affective_temperature)$')
        )::DOUBLE,
        COLUMNS('^(cohesion|phenomenological_trust|agency|affective_temperature)$')
    ) AS '\1'
FROM scores
JOIN policies USING (policy)
JOIN score_inputs USING (instrument, policy, measure, subject, origin)
LEFT JOIN score_intervals USING (instrument, policy, measure, subject, origin)
JOIN tallies USING (subject, instrument, policy)
WHERE measure = 'provider';
