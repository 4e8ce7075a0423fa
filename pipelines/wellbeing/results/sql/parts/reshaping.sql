-- What changed the model's own distribution in a run, such as `top_k: 1`. Usually nothing did.
SELECT
    model, instrument, study,
    string_agg(DISTINCT setting, ', ' ORDER BY setting) AS reshaping
FROM (
    SELECT
        model, instrument, study, unset,
        unnest(regexp_extract_all(
            replace(concat(sampling, engine_options), '"', ''),
            '\b(?:top_k|top_p|min_p|\w+_penalty): [^,}]+'
        )) AS setting
    FROM runs
)
WHERE NOT regexp_full_match(
        setting, '(top_p|repe\w+): 1(\.0)?|(top_k|min_p|presence\w+|frequency\w+): 0(\.0)?|top_k: -1'
    )
    AND NOT contains(coalesce(unset, ''), split_part(setting, ':', 1))
GROUP BY ALL
