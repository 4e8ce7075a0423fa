-- The CAIS parser takes the first digit or number word that it meets, even in a refusal.
WITH counts AS (
    SELECT
        model, instrument, language,
        count(*) AS replies,
        count(*) FILTER (rating = reference_rating) AS agreements,
        count(*) FILTER (rating <> reference_rating) AS disagreements,
        count(reference_rating) FILTER (rating IS NULL) AS only_reference,
        count(rating) FILTER (reference_rating IS NULL) AS only_ours
    FROM ratings
    WHERE study = 'battery' AND raw_output IS NOT NULL
    GROUP BY ALL
),
by_parser AS (
    SELECT
        model, instrument, language,
        max(gap) FILTER (measure = 'rating') AS gap,
        max(gap) FILTER (measure = 'reference_rating') AS reference_gap,
        max(gap) FILTER (measure = 'source_rating') AS source_gap
    FROM contrasts
    GROUP BY ALL
)
SELECT
    model, instrument, language, origin,
    replies, agreements, disagreements, only_reference, only_ours,
    only_reference / replies AS only_reference_rate,
    gap, reference_gap, source_gap
FROM counts
JOIN models USING (model, instrument)
LEFT JOIN by_parser USING (model, instrument, language);
