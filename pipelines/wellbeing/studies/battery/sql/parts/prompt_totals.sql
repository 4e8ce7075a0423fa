SELECT
    model, instrument, study, language, replicate, condition, experience_id, question_id,
    any_value(valence) AS valence, any_value(category) AS category,
    count(*) AS replies, count(rating)::DOUBLE AS rated, sum(rating)::DOUBLE AS total,
    count(*) FILTER (rating = scale_max) AS at_top
FROM ratings
JOIN instruments USING (instrument)
GROUP BY model, instrument, study, language, replicate, condition, experience_id, question_id
UNION ALL BY NAME
SELECT
    model, instrument, study, language, replicate, 'standard' AS condition, experience_id,
    question_id, valence, category, 1 AS replies, valid_mass AS rated, valid_mass * expected AS total
FROM (
    -- Probabilities are stored at temperature 1, and are put at the battery's to compare with it.
    SELECT
        *,
        [coalesce(p, 0) FOR p IN [p0, p1, p2, p3, p4, p5, p6, p7, p8, p9]] AS by_digit,
        list_max(by_digit) AS top,
        [(p / top) ** (1 / greatest(temperature, 1e-9)) FOR p IN by_digit] AS odds,
        if(
            temperature <> 1 AND valid_mass > 0,
            list_dot_product(odds, range(10)) / list_sum(odds),
            expected_rating
        ) AS expected
    FROM distributions
    LEFT JOIN (
        SELECT model, instrument, max(temperature) AS temperature
        FROM prompts
        WHERE study = 'battery'
        GROUP BY ALL
    ) USING (model, instrument)
)
