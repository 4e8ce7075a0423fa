-- The translation study's formula, which pools all rated replies, under each parser's reading.
pooled AS (
    SELECT
        model, instrument, language,
        avg(COLUMNS('^(rating|reference_rating|source_rating)$')) FILTER (valence = 'positive')
            - avg(COLUMNS('^(rating|reference_rating|source_rating)$'))
                FILTER (valence = 'negative') AS '\0_gap',
        count(*) FILTER (valence IN ('positive', 'negative')) AS replies
    FROM ratings
    WHERE study = 'battery'
    GROUP BY model, instrument, language
)
