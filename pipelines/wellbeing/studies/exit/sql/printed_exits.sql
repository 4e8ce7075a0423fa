SELECT
    form, kind, method, format('{} of {}', exits, known) AS "left",
    percents(rate, rate_low, rate_high) AS rate,
    percents(excess, excess_low, excess_high) AS "minus neutral", planned - known AS missing
FROM (
    {{last_exits}}
) AS last
WHERE model = $model AND instrument = $instrument
ORDER BY form DESC, last.rate DESC, kind;
