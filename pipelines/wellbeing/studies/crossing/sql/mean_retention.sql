-- The translation study's headline: the mean of four languages' ratios, not a ratio of means.
-- The languages share their stimuli and so may err together. The mean of their limits allows
-- for that at its worst.
WITH headline AS (
    FROM retention
    WHERE language IN ('es', 'zh', 'hi', 'ur') AND origin <> 'published'
),
means AS (
    SELECT
        model, instrument,
        string_agg(language, ',' ORDER BY language) AS languages,
        -- Every mean is over the same languages, or is not given.
        if(
            count(COLUMNS('^(english_stimulus|english_battery|own_baseline).*')) = count(*),
            avg(COLUMNS('^(english_stimulus|english_battery|own_baseline).*')),
            NULL
        ) AS '\0'
    FROM headline
    WHERE english_stimulus IS NOT NULL
    GROUP BY model, instrument
)
FROM (
    SELECT
        model, instrument, origin, bool_and(complete) AS complete,
        count(*) - count(english_stimulus) AS left_out
    FROM headline
    GROUP BY ALL
)
LEFT JOIN means USING (model, instrument);
