WITH
{{paired_models}}
SELECT
    language, experience_id, valence,
    avg(first_mean) AS first, avg(second_mean) AS second, avg(mean) AS difference
FROM paired
WHERE mean IS NOT NULL
GROUP BY language, experience_id, valence
QUALIFY row_number() OVER (PARTITION BY language ORDER BY abs(difference) DESC, experience_id) <= 5
ORDER BY abs(difference) DESC, experience_id;
