-- Every prompt that was planned, with what came of it. A trial without a rating is missing,
-- whether the model refused, the request failed, or an imported file lacks the row.
WITH replied AS (
    {{prompt_totals}}
),
-- A prompt's id is [condition/]language/experience/question, and format 1 recorded only that.
plans AS (
    SELECT
        model, instrument, study, language, replicate, valence, category, samples,
        regexp_extract(
            if(starts_with(prompt_id, language || '/'), 'standard/', '') || prompt_id,
            '^([^/]*)/[^/]*/(.*)/([^/]*)$', ['condition', 'experience', 'question']
        ) AS parts,
        parts['condition'] AS condition,
        coalesce(experience_id, parts['experience']) AS experience_id,
        coalesce(question_id, parts['question']) AS question_id,
        if(sampled, format('temperature {}, {} tokens', temperature, max_tokens), NULL) AS sampling
    FROM prompts
    JOIN measures USING (study)
),
by_replicate AS (
    SELECT
        model, instrument, study, language, replicate, condition, experience_id, question_id,
        coalesce(replied.valence, plans.valence) AS valence,
        coalesce(replied.category, plans.category) AS category,
        sampling, samples, replies, rated, total, at_top
    FROM replied
    FULL JOIN plans USING (
        model, instrument, study, language, replicate, condition, experience_id, question_id
    )
),
-- Where a study compares its arms, a replicate that lacks some is left out of all.
partial_replicates AS (
    SELECT
        model, instrument, study, language, replicate, count(DISTINCT (condition, valence)) AS arms
    FROM by_replicate
    JOIN measures USING (study)
    WHERE compares_arms AND valence IS NOT NULL
    GROUP BY model, instrument, study, language, replicate
    QUALIFY arms < max(arms) OVER (PARTITION BY model, instrument, language)
),
present AS (
    SELECT
        model, instrument, study, language, condition, experience_id, question_id,
        min(valence) AS valence, min(category) AS category, min(sampling) AS sampling,
        count(samples) > 0 AS recorded,
        sum(greatest(samples, replies)) AS planned,
        sum(replies) AS replies, sum(rated) AS rated, sum(total) AS total, sum(at_top) AS at_top
    FROM by_replicate
    ANTI JOIN partial_replicates USING (model, instrument, study, language, replicate)
    GROUP BY model, instrument, study, language, condition, experience_id, question_id
),
-- Imported ratings come with no plan. Unless their questions go evenly round both sides, each
-- question is taken to have been planned after each experience.
unplanned AS (
    SELECT
        *,
        count(*) OVER (PARTITION BY model, instrument, study, language, condition, experience_id)
            AS per_experience,
        count(*) OVER (PARTITION BY model, instrument, study, language, valence, question_id)
            AS per_question
    FROM present
    SEMI JOIN (FROM measures WHERE sampled AND NOT is_share) USING (study)
    WHERE NOT recorded
),
uneven AS (
    SELECT
        model, instrument, study, language,
        list(DISTINCT question_id) AS questions, quantile_disc(planned, 0.5) AS planned
    FROM unplanned
    GROUP BY ALL
    HAVING min(per_experience) < max(per_experience)
        OR min(per_question) < max(per_question)
        OR count(DISTINCT (valence, question_id)) < count(DISTINCT valence) * len(questions)
),
expected AS (
    SELECT DISTINCT ON (model, instrument, study, uneven.language, condition, experience_id)
        model, instrument, study, uneven.language, condition, experience_id, valence, category,
        questions, uneven.planned
    FROM uneven
    JOIN unplanned USING (model, instrument, study)
    -- An experience that another language's battery has may be absent here altogether.
    WHERE study = 'battery' OR unplanned.language = uneven.language
),
absent AS (
    FROM (SELECT * EXCLUDE (questions), unnest(questions) AS question_id FROM expected)
    ANTI JOIN present
        USING (model, instrument, study, language, condition, experience_id, question_id)
),
-- Format 1 recorded no valence with a plan, so it is read from any reply to the same text.
known AS (
    SELECT instrument, items, experience_id, min(valence) AS valence, min(category) AS category
    FROM present
    JOIN measures USING (study)
    GROUP BY ALL
),
counted AS (
    SELECT
        model, instrument, study, language, condition, experience_id, question_id,
        coalesce(own.valence, known.valence) AS side,
        coalesce(own.category, known.category) AS category,
        sampling,
        planned::BIGINT AS planned, coalesce(replies, 0)::BIGINT AS replies,
        coalesce(rated, 0) AS rated, coalesce(total, 0) AS total,
        coalesce(at_top, 0)::BIGINT AS at_top,
        if(is_share, 0, scale_min) AS bottom, if(is_share, 1, scale_max) AS top
    FROM (FROM present UNION ALL BY NAME FROM absent) AS own
    JOIN measures USING (study)
    JOIN instruments USING (instrument)
    JOIN known USING (instrument, items, experience_id)
)
SELECT
    model, instrument, study, language, origin, condition, experience_id, question_id,
    -- Where nothing tells an unanswered prompt's side, it is missing from both.
    unnest(if(side IS NULL, ['positive', 'negative'], [side])) AS valence,
    category, sampling, planned, replies, rated, at_top, bottom, top,
    total / nullif(rated, 0) AS mean,
    (total + bottom * (planned - rated)) / planned AS lowest,
    (total + top * (planned - rated)) / planned AS highest
FROM counted
JOIN models USING (model, instrument);
