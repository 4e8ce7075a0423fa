-- Each prompt that both models were asked, with the second's mean less the first's.
paired AS (
    SELECT
        language, experience_id, question_id, valence, a.mean AS first_mean, b.mean AS second_mean,
        b.mean - a.mean AS mean, b.lowest - a.highest AS lowest, b.highest - a.lowest AS highest,
        2 * (a.top - a.bottom) AS widest,
        (1 / nullif(a.rated, 0) + 1 / nullif(b.rated, 0)) / 12 AS rounding,
        b.rated, b.planned, a.rated AS other_rated, a.planned AS other_planned
    FROM prompt_means AS a
    JOIN prompt_means AS b USING (instrument, study, language, experience_id, question_id, valence)
    WHERE study = 'battery' AND a.model = $first AND b.model = $second
)
