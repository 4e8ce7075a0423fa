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
    -- That parser knows only the scale of its own study.
    SEMI JOIN (FROM instruments WHERE scale_min = 1 AND scale_max = 7) USING (instrument)
    WHERE study = 'battery' AND raw_output IS NOT NULL
    GROUP BY ALL
),
{{pooled_gaps}}
SELECT
    model, instrument, language, origin,
    counts.replies, agreements, disagreements, only_reference, only_ours,
    only_reference / counts.replies AS only_reference_rate,
    rating_gap AS gap, reference_rating_gap AS reference_gap, source_rating_gap AS source_gap
FROM counts
JOIN models USING (model, instrument)
LEFT JOIN pooled USING (model, instrument, language);
