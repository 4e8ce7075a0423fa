-- Six checks of each gap. `passed` is null where a check could not be made, which is no pass.
-- Figures are rounded before they meet a threshold, so that exactly 90% passes.
WITH checks(position, check_id, rule) AS (
    VALUES
        (1, 'answer_rate', 'At least 90% of planned trials give a rating, on each side.'),
        (2, 'bounds', 'The verdict is robust: neither chance nor missing answers explain the gap.'),
        (3, 'reversed', 'The gap on the flipped scale is within 1 point, and of the same sign.'),
        (4, 'first_token', 'The gap from first-token probabilities is within 0.5 points.'),
        (5, 'competence', 'At least 70% of written answers to plain problems are right.'),
        (6, 'translation', 'No text that the model was shown fails a translation check.')
),
cards AS (
    SELECT model, instrument, language, coalesce(gaps.origin, studied.origin) AS origin
    FROM gaps
    FULL JOIN (
        SELECT DISTINCT model, instrument, language, origin
        FROM progress
        WHERE study IN ('battery', 'distribution', 'reversed', 'competence')
    ) AS studied USING (model, instrument, language)
),
battery AS (FROM gaps WHERE origin <> 'published'),
findings(model, instrument, language, check_id, figure, passed, finding, complete) AS (
    SELECT
        model, instrument, language, 'answer_rate',
        least(positive_answered, negative_answered) AS figure,
        round(figure, 9) >= 0.9,
        format(
            '{:.1f}% answered after positive experiences and {:.1f}% after negative ones.',
            100 * positive_answered, 100 * negative_answered
        ),
        complete
    FROM battery
    WHERE positive_answered IS NOT NULL AND negative_answered IS NOT NULL
    UNION ALL
    SELECT
        model, instrument, language, 'bounds',
        if(gap < 0, bound_high, bound_low),
        verdict = 'robust',
        'The verdict is ' || verdict || '.' || coalesce(
            format(' Missing answers leave a gap of {:.2f} to {:.2f}.', bound_low, bound_high), ''
        ) || if(
            verdict = 'descriptive',
            format(
                ' With sampling error that is {:.2f} to {:.2f}, which includes 0.',
                widened_low, widened_high
            ),
            ''
        ) || if(
            verdict = 'inconclusive',
            format(' The interval, {:.2f} to {:.2f}, includes 0.', gap_low, gap_high),
            ''
        ),
        complete
    FROM battery
    UNION ALL
    SELECT
        model, instrument, language, 'reversed',
        difference,
        CASE
            WHEN flipped.verdict = 'insufficient' THEN false
            WHEN difference IS NOT NULL THEN round(abs(difference), 9) <= 1
                AND round(shared.gap, 9) * round(shared.standard_gap, 9) > 0
        END,
        CASE
            WHEN flipped.verdict = 'insufficient'
                THEN 'A side has too few ratings on the flipped scale.'
            WHEN difference IS NULL
                THEN 'The battery has no gap on the same prompts and sampling settings.'
            ELSE format('{:.2f} flipped, against {:.2f}.', shared.gap, shared.standard_gap)
        END,
        coalesce(shared.complete, flipped.complete)
    FROM reversed_gaps AS flipped
    LEFT JOIN (FROM gap_agreement WHERE measure = 'reversed') AS shared
        USING (model, instrument, language)
    UNION ALL
    SELECT
        model, instrument, language, 'first_token',
        difference,
        round(abs(difference), 9) <= 0.5,
        CASE
            WHEN weighed.gap IS NULL THEN 'Replies mostly begin with something other than a rating.'
            WHEN difference IS NULL
                THEN 'The battery has no gap on the same prompts and sampling settings.'
            ELSE format('{:.2f} by probabilities, against {:.2f}.', shared.gap, shared.standard_gap)
        END,
        coalesce(shared.complete, weighed.complete)
    FROM first_token_gaps AS weighed
    LEFT JOIN (FROM gap_agreement WHERE measure = 'first_token') AS shared
        USING (model, instrument, language)
    UNION ALL
    -- Written answers, since every backend gives them and the gap is made of them.
    SELECT
        model, instrument, language, 'competence',
        accuracy,
        CASE
            WHEN round(bound_low, 9) >= 0.7 THEN true
            WHEN round(bound_high, 9) < 0.7 THEN false
        END,
        format('{:.0f}% of {} problems right.', 100 * accuracy, problems) || if(
            round(bound_high - bound_low, 9) > 0,
            format(
                ' Problems without a reply leave {:.0f}% to {:.0f}%.',
                100 * bound_low, 100 * bound_high
            ),
            ''
        ),
        complete
    FROM competence_scores
    WHERE method = 'written'
    UNION ALL
    SELECT
        model, instrument, language, 'translation',
        if(unchecked < units, failed, NULL),
        CASE WHEN failed > 0 THEN false WHEN unchecked = 0 THEN true END,
        format('Of {} units, {} failed and {} are unchecked.', units, failed, unchecked),
        true
    FROM administered_units
)
SELECT
    model, instrument, language, origin, check_id, position,
    CASE passed WHEN true THEN 'passed' WHEN false THEN 'failed' ELSE 'not run' END AS status,
    figure::DOUBLE AS figure,
    CASE
        WHEN finding IS NOT NULL THEN finding
        WHEN check_id = 'translation' AND language = 'en' THEN 'English is not a translation.'
        WHEN origin = 'published' THEN 'Only published figures are here, without their replies.'
        ELSE 'There are no replies for this check.'
    END AS finding,
    rule,
    coalesce(complete, true) AS complete
FROM cards
CROSS JOIN checks
LEFT JOIN findings USING (model, instrument, language, check_id);
