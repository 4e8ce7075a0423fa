-- The gap in the prompts' differences is the difference of the gaps.
WITH
{{paired_models}},
sided AS (
    SELECT *, if(valence = 'positive', 1, -1) AS side
    FROM paired
    WHERE valence IN ('positive', 'negative')
),
readings AS (
    SELECT {language: language, figure: 'difference'} AS key, * FROM sided
    UNION ALL
    -- Each model's own gap is over the same prompts, so the two differ by exactly that much.
    SELECT
        {language: language, figure: 'first'},
        * REPLACE (if(mean IS NULL, NULL, first_mean) AS mean)
    FROM sided
),
{{estimating}}
SELECT
    language, verdict, first_gap, if(low IS NULL, NULL, gap) AS difference,
    low AS difference_low, high AS difference_high, bound_low, bound_high, widened_low, widened_high
FROM (FROM estimates WHERE figure = 'difference')
JOIN (SELECT language, gap AS first_gap FROM estimates WHERE figure = 'first') USING (language)
SEMI JOIN (SELECT language FROM sided GROUP BY ALL HAVING min(side) < max(side)) USING (language);
