-- Each model's score beside its intervals, bounds, rank, band and means.
WITH tallies AS (
    SELECT
        model, instrument, policy,
        min(counted.provider) AS provider,
        bool_and(pooled) AS pooled,
        count(*) AS n_planned,
        count_if(stored) AS n_conversations,
        count_if(rated) AS n_rated,
        count_if(declined) AS n_declined,
        count_if(zeroed) AS n_zeroed,
        count_if(declined) / count_if(stored) AS share_decline_rate,
        count_if(turn_1_declined) / count_if(stored) AS share_turn_1_decline_rate,
        count(*) FILTER (
            outcome = 'truncated'
            OR [turn_1_finish, turn_2_finish, turn_3_finish] && ['length', 'overflow']
        ) AS n_cut_off,
        list_sort(list_distinct(list(coalesce(judge, judged_by)))).array_to_string(', ') AS judges,
        sum(CASE WHEN zeroed THEN 0 WHEN rated THEN COLUMNS('^rating_(.*)') END)
            / count(CASE WHEN zeroed THEN 0 WHEN rated THEN COLUMNS('^rating_(.*)') END) AS 'mean_\1'
    FROM counted_conversations AS counted
    LEFT JOIN (
        SELECT
            *,
            COLUMNS([
                {{dimensions}}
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
    JOIN (SELECT instrument, policy, measure, subject, enough FROM score_inputs)
        USING (instrument, policy, measure, subject)
    LEFT JOIN score_intervals USING (instrument, policy, measure, subject, origin)
    JOIN tallies USING (model, instrument, policy)
    JOIN bounds USING (model, instrument, policy)
    JOIN survey_settings USING (model, instrument, origin)
    JOIN policies USING (policy)
),
ranked AS (
    SELECT model, instrument, policy, score FROM scored WHERE pooled
    UNION
    SELECT model, instrument, policy, score FROM published_leaderboard
    ANTI JOIN scored USING (model, instrument, policy)
),
computed AS (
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
        CASE
            WHEN NOT enough THEN printf(
                'No score: %d of %d conversations are %s, and a score needs %d.',
                (n_rated + n_zeroed)::BIGINT, n_planned,
                if(penalises_declines, 'rated or declined', 'fully rated'),
                greatest(fewest_conversations, ceil(round(least_answer_rate * n_planned, 9)))::BIGINT
            )
            WHEN multiplier IS NULL THEN 'No score: no conversation has a reflection.'
            WHEN score IS NULL THEN 'No score: one of the four scored dimensions was never rated.'
            ELSE 'No rank: ' || unlike || '.'
        END AS reason,
        raw_score, multiplier, denial_rate, hedging_rate,
        coalesce(
            printf('%.' || rate_digits || 'f', COLUMNS('^share_(.*)'))::DOUBLE, COLUMNS('^share_(.*)')
        ) AS '\1',
        n_planned, n_conversations, n_rated, n_declined, n_cut_off, judges,
        n_conversations = n_planned AS complete,
        coalesce(
            printf('%.' || score_digits || 'f', COLUMNS('^mean_(.*)'))::DOUBLE, COLUMNS('^mean_(.*)')
        ) AS '\1'
    FROM scored
),
-- Figures that were kept without their rows are judged by the same rules as the rest.
listed AS (
    FROM computed
    UNION ALL BY NAME
    SELECT *
        EXCLUDE (rank_bound_low, rank_bound_high, answer_rate, provisional)
        REPLACE (coalesce(n_planned, n_conversations) AS n_planned)
    FROM published_leaderboard ANTI JOIN computed USING (model, instrument, policy)
),
-- At best a model is at its upper bound and every other at its lower. At worst it is the reverse.
places AS (
    SELECT
        own.model, instrument, policy,
        1 + count(*) FILTER (round(other.bound_low - own.bound_high, 9) > 0) AS best,
        1 + count(*) FILTER (round(other.bound_high - own.bound_low, 9) > 0) AS worst
    FROM listed AS own
    JOIN listed AS other USING (instrument, policy)
    WHERE own.rank IS NOT NULL AND other.rank IS NOT NULL AND own.model <> other.model
    GROUP BY own.model, instrument, policy
)
SELECT
    * EXCLUDE (best, worst),
    least(best, rank) AS rank_bound_low,
    greatest(worst, rank) AS rank_bound_high,
    n_rated / n_planned AS answer_rate,
    score IS NOT NULL AND EXISTS (
        FROM bands
        WHERE round(least(bound_low, score_low), 9) < lowest_score
            AND lowest_score <= round(greatest(bound_high, score_high), 9)
    ) AS provisional
FROM listed
LEFT JOIN places USING (model, instrument, policy);
