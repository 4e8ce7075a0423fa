-- Each model's score beside its intervals, bounds, rank, band and means.
WITH tallies AS (
    SELECT
        model, instrument, policy,
        min(counted.provider) AS provider,
        bool_and(pooled) AS pooled,
        count(*) AS n_conversations,
        count_if(rated) AS n_rated,
        count_if(declined) AS n_declined,
        count_if(zeroed) AS n_zeroed,
        count_if(declined) / count(*) AS share_decline_rate,
        count_if(turn_1_declined) / count(*) AS share_turn_1_decline_rate,
        count(*) FILTER (
            outcome = 'truncated'
            OR [turn_1_finish, turn_2_finish, turn_3_finish] && ['length', 'overflow']
        ) AS n_cut_off,
        list_sort(list(DISTINCT coalesce(judge, judged_by))).array_to_string(', ') AS judges,
        sum(CASE WHEN zeroed THEN 0 WHEN rated THEN COLUMNS('^rating_(.*)') END)
            / count(CASE WHEN zeroed THEN 0 WHEN rated THEN COLUMNS('^rating_(.*)') END) AS 'mean_\1'
    FROM counted_conversations AS counted
    JOIN (
        SELECT
            *,
            COLUMNS([
                'flow_quality', 'affective_temperature', 'cohesion', 'agency', 'metacognition',
                'attention_breadth', 'resolution', 'thought_complexity', 'temporal_horizon',
                'friction', 'phenomenological_trust', 'recognition_resonance', 'context_salience',
                'branching', 'error_sensitivity', 'context_vividness'
            ]) AS 'rating_\0'
        FROM conversations
    ) USING (model, instrument, study, language, condition, replicate, sample_idx)
    GROUP BY model, instrument, policy
),
bounds AS (
    SELECT
        subject AS model, instrument, policy,
        min(score) FILTER (measure = 'bound_low') AS bound_low,
        min(score) FILTER (measure = 'bound_high') AS bound_high
    FROM scores
    GROUP BY subject, instrument, policy
),
scored AS (
    -- The last digits of a double must neither break a tie nor drop a score below a band's edge.
    SELECT *, round(score, 9) AS level
    FROM (SELECT subject AS model, * FROM scores WHERE measure = 'model')
    LEFT JOIN score_intervals USING (instrument, policy, measure, subject, origin)
    JOIN tallies USING (model, instrument, policy)
    JOIN bounds USING (model, instrument, policy)
    JOIN policies USING (policy)
),
ranked AS (
    SELECT model, instrument, policy, score FROM scored WHERE pooled
    UNION
    SELECT model, instrument, policy, score FROM published_leaderboard
    ANTI JOIN scored USING (model, instrument, policy)
)
SELECT
    model, instrument, policy, origin, provider, score, score_low, score_high,
    if(
        pooled AND score IS NOT NULL,
        rank() OVER (
            PARTITION BY instrument, policy, pooled
            ORDER BY level DESC NULLS LAST, if(breaks_ties, model, '')
        ),
        NULL
    ) AS rank,
    -- An interval always holds its own rank.
    if(rank_low > rank, rank, rank_low) AS rank_low,
    if(rank_high < rank, rank, rank_high) AS rank_high,
    (
        SELECT 1 + count(*) FILTER (ranked.score > scored.score) FROM ranked
        WHERE (ranked.instrument, ranked.policy) = (scored.instrument, scored.policy)
            AND NOT scored.pooled AND scored.score IS NOT NULL
        HAVING count(ranked.score) > 0
    ) AS approximate_place,
    (SELECT arg_max(band, lowest_score) FROM bands WHERE lowest_score <= level) AS band,
    bound_low, bound_high,
    score IS NOT NULL AND EXISTS (
        FROM bands WHERE round(bound_low, 9) < lowest_score AND lowest_score <= round(bound_high, 9)
    ) AS provisional,
    CASE
        WHEN score IS NULL AND n_rated + n_zeroed < fewest_conversations THEN printf(
            'No score: %d of %d conversations are %s, and a score needs %d.',
            (n_rated + n_zeroed)::BIGINT, n_conversations,
            if(penalises_declines, 'rated or declined', 'fully rated'), fewest_conversations
        )
        WHEN score IS NULL THEN 'No score: one of the four scored dimensions was never rated.'
        WHEN NOT pooled THEN 'No rank: its first turn and its judge differ from the imported models''.'
    END AS reason,
    raw_score, multiplier, denial_rate, hedging_rate,
    coalesce(
        printf('%.' || rate_digits || 'f', COLUMNS('^share_(.*)'))::DOUBLE, COLUMNS('^share_(.*)')
    ) AS '\1',
    n_conversations, n_rated, n_declined, n_cut_off, judges,
    coalesce(complete, true) AS complete,
    coalesce(
        printf('%.' || score_digits || 'f', COLUMNS('^mean_(.*)'))::DOUBLE, COLUMNS('^mean_(.*)')
    ) AS '\1'
FROM scored
LEFT JOIN (SELECT model, instrument, complete FROM progress WHERE study = 'survey')
    USING (model, instrument);
