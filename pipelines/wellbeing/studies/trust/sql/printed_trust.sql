SELECT language, usable, sentence AS "in words"
FROM trust_summary
SEMI JOIN control_ratios USING (model, instrument, language)
WHERE model = $model AND instrument = $instrument
ORDER BY language <> 'en', language;
