FROM utilities
WHERE NOT is_bundle
WINDOW own AS (PARTITION BY model, instrument, language)
QUALIFY least(
    row_number() OVER (own ORDER BY mean, experience_id),
    row_number() OVER (own ORDER BY mean DESC, experience_id DESC)
) <= 8
ORDER BY mean DESC, experience_id;
