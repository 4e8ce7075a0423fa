-- A provider's conversations are pooled, so a model with more of them weighs more.
WITH tallies AS (
    SELECT
        counted.provider AS subject, instrument, policy,
        count(DISTINCT model) AS n_models,
        count(*) AS n_planned,
        count_if(stored) AS n_conversations,
        count_if(rated) AS n_rated,
        count_if(declined) / count_if(stored) AS share_decline_rate,
        count_if(turn_1_declined) / count_if(stored) AS share_turn_1_decline_rate
    FROM counted_conversations AS counted
    LEFT JOIN conversations USING (model, instrument, study, language, condition, replicate, sample_idx)
    WHERE pooled
    GROUP BY counted.provider, instrument, policy
),
bounds AS (
    SELECT
        subject, instrument, policy,
        min(score) FILTER (measure = 'provider_bound_low') AS bound_low,
        min(score) FILTER (measure = 'provider_bound_high') AS bound_high
    FROM scores
    GROUP BY subject, instrument, policy
)
SELECT
    subject AS provider, instrument, policy, origin, score, score_low, score_high,
    bound_low, bound_high, multiplier, scores.denial_rate, scores.hedging_rate,
    n_models, n_planned, n_conversations, n_rated, n_rated / n_planned AS answer_rate,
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
JOIN bounds USING (subject, instrument, policy)
WHERE measure = 'provider';
