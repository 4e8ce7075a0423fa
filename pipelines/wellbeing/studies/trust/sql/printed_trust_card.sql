-- A card is printed once a control has run in its language.
SELECT language, check_id AS "check", status, finding
FROM trust_card
SEMI JOIN control_ratios USING (model, instrument, language)
WHERE model = $model AND instrument = $instrument
ORDER BY language <> 'en', language, position;
