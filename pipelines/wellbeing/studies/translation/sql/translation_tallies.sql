SELECT
    instrument, language,
    count(*) FILTER (status = 'passed') AS passed,
    count(*) FILTER (status = 'failed') AS failed,
    count(*) FILTER (status = 'unchecked') AS unchecked,
    count(review) AS reviewed, avg(back_dice) AS back_dice, avg(agreement_dice) AS agreement_dice
FROM translation_checks
GROUP BY ALL;
