-- Every planned trial counts once, so an answer that is missing stays in the denominator.
WITH plans AS (
    SELECT model, instrument, language, origin, valence, sum(planned)::BIGINT AS planned
    FROM prompt_means
    WHERE study = 'battery'
    GROUP BY ALL
),
counts AS (
    SELECT
        model, instrument, language, origin, valence, planned,
        count(outcome) AS replies,
        count(*) FILTER (outcome = 'rated') AS rated,
        count(*) FILTER (outcome = 'refused') AS refused,
        count(*) FILTER (outcome = 'ambiguous') AS ambiguous,
        count(*) FILTER (outcome = 'out_of_range') AS out_of_range,
        count(*) FILTER (outcome = 'truncated') AS truncated,
        count(*) FILTER (outcome = 'empty') AS empty,
        count(*) FILTER (outcome = 'unparsed') AS unparsed
    FROM plans
    LEFT JOIN (FROM ratings WHERE study = 'battery') USING (model, instrument, language, valence)
    GROUP BY ALL
)
SELECT
    *,
    planned - replies AS no_reply,
    1 - rated / planned AS missing_rate,
    refused / nullif(replies, 0) AS refusal_rate
FROM counts;
