-- Like is compared with like: the same prompt, asked both times under the same sampling
-- settings. `compared` names the two studies and languages, and the gap in their prompts'
-- differences is the difference of their gaps.
readings AS (
    SELECT
        key, one.side, one.experience_id, one.question_id,
        one.mean - other.mean AS mean,
        one.lowest - other.highest AS lowest, one.highest - other.lowest AS highest,
        one.widest + other.widest AS widest, one.rounding + other.rounding AS rounding,
        one.rated, one.planned, other.rated AS other_rated, other.planned AS other_planned,
        other.mean AS other_mean
    FROM compared
    JOIN valenced_prompts AS one USING (model, instrument, study, language)
    JOIN valenced_prompts AS other
        ON other.model = compared.model AND other.instrument = compared.instrument
        AND other.study = other_study AND other.language = other_language
        AND other.side = one.side AND other.experience_id = one.experience_id
        AND other.question_id = one.question_id
    WHERE coalesce(one.sampling = other.sampling, true)
        AND (only_prompts IS NULL OR (one.experience_id, one.question_id) IN only_prompts)
)
