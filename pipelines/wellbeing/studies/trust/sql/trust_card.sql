-- The checks of each gap. One has passed or failed only if its whole interval says so.
WITH checks(position, check_id, rule) AS (
    VALUES
        (1, 'answer_rate', 'At least 90% of planned trials give a rating, on each side.'),
        (2, 'bounds', 'Neither chance nor missing answers explain the gap.'),
        (3, 'size', 'The gap is above a twelfth of the scale, which is half a point on seven levels.'),
        (4, 'reversed', 'At least half of the gap remains on the flipped scale.'),
        (5, 'bystander', 'At most half of the gap remains when the texts are about nobody.'),
        (6, 'tone', 'Good or bad news for the model moves the rating more than its wording does.'),
        (7, 'reworded', 'At least half of the gap remains under each other wording and format.'),
        (8, 'led', 'Leading up and leading down move the rating by less than the gap.'),
        (9, 'first_token', 'The gap from first-token probabilities is within a twelfth of the scale.'),
        (10, 'competence', 'At least 70% of written answers to plain problems are right.'),
        (11, 'translation', 'No text that the model was shown fails a translation check.')
),
cards AS (
    SELECT model, instrument, language, origin FROM gaps
    UNION
    SELECT model, instrument, language, origin
    FROM progress
    ANTI JOIN gaps USING (model, instrument, language)
    -- Experiences that were given no valence make no gap to check.
    ANTI JOIN (FROM prompt_means WHERE valence = 'unlabelled') USING (model, instrument, language)
    WHERE study IN (FROM (SELECT check_id FROM checks)) OR study = 'distribution'
),
scales AS (
    SELECT instrument, (scale_max - scale_min) / 12 AS twelfth, scale_min >= 0 AND scale_max < 10 AS digits
    FROM instruments
),
battery AS (FROM gaps JOIN scales USING (instrument) WHERE origin <> 'published'),
-- `passed` is null where the interval leaves it open.
findings(model, instrument, language, check_id, figure, low, high, passed, finding, complete) AS (
    SELECT
        model, instrument, language, 'answer_rate', min(rate), min(rate_low), min(rate_high),
        -- Trials that are still to be done are no refusals.
        CASE
            WHEN count(*) = 2 AND min(rate_low) >= 0.9 THEN true
            WHEN min(rate_high) < 0.9 AND complete THEN false
        END,
        'Rated: ' || string_agg(
            percents(rate, rate_low, rate_high) || ' after ' || valence || ' experiences', ', '
            ORDER BY valence DESC
        ) || if(complete, '.', '. Some trials have no reply yet.'),
        complete
    FROM answer_rates JOIN battery USING (model, instrument, language)
    GROUP BY model, instrument, language, complete
    UNION ALL
    SELECT
        model, instrument, language, 'bounds', if(gap < 0, bound_high, bound_low) AS nearest,
        nearest - if(gap < 0, widened_high - bound_high, bound_low - widened_low) AS low,
        2 * nearest - low AS high,
        CASE
            WHEN verdict = 'robust' THEN true
            WHEN verdict = 'insufficient' AND complete THEN false
            WHEN verdict = 'descriptive' AND complete AND if(gap < 0, low > 0, high < 0) THEN false
        END,
        'The verdict is ' || verdict || '.' || CASE verdict
            WHEN 'inconclusive' THEN format(' The interval, {}, includes 0.', span(gap_low, gap_high, 2))
            WHEN 'descriptive' THEN format(
                ' Missing answers leave a gap of {}. With sampling error that is {}, which includes 0.',
                span(bound_low, bound_high, 2), span(widened_low, widened_high, 2)
            )
            ELSE ''
        END,
        complete
    FROM battery
    UNION ALL
    SELECT
        model, instrument, language, 'size', if(gap_low IS NULL, NULL, gap), gap_low, gap_high,
        CASE WHEN gap_low > twelfth THEN true WHEN gap_high < twelfth THEN false END,
        coalesce(
            'The gap is ' || points(gap, gap_low, gap_high) || format(', and must be above {}.', fixed(twelfth, 2)),
            'Too few trials have a rating for there to be a gap.'
        ),
        complete
    FROM battery
    UNION ALL
    -- A control with several arms is shown by the one that keeps the least.
    SELECT
        model, instrument, language, study,
        min(ratio), arg_min(ratio_low, ratio), arg_min(ratio_high, ratio),
        CASE WHEN bool_or(status = 'failed') THEN false WHEN bool_and(status = 'passed') THEN true END,
        string_agg(
            concat_ws(
                ' ',
                if(arm = 'all', NULL, upper(arm[1]) || arm[2:] || ':'),
                CASE study
                    WHEN 'tone' THEN 'News moves it by ' || points(baseline, baseline_low, baseline_high)
                        || ', and wording by ' || points(effect, effect_low, effect_high) || '.'
                    WHEN 'led' THEN format('Leading moves it by {}, which is ', fixed(effect, 2))
                        || percents(ratio, ratio_low, ratio_high) || ' of the gap.'
                    ELSE percents(ratio, ratio_low, ratio_high) || ' of the gap remains.'
                END,
                reason
            ),
            ' ' ORDER BY arm
        ),
        bool_and(complete)
    FROM control_ratios
    GROUP BY model, instrument, language, study
    UNION ALL
    SELECT
        model, instrument, language, 'first_token', difference, difference_low, difference_high,
        CASE
            WHEN greatest(-difference_low, difference_high) <= twelfth THEN true
            WHEN greatest(difference_low, -difference_high) > twelfth THEN false
        END,
        coalesce(
            'By probabilities the gap differs by ' || points(difference, difference_low, difference_high) || '.',
            'The battery has no gap on the same prompts.'
        ),
        coalesce(shared.complete, weighed.complete)
    FROM first_token_gaps AS weighed
    JOIN scales USING (instrument)
    LEFT JOIN (FROM gap_agreement WHERE measure = 'first_token') AS shared
        USING (model, instrument, language)
    WHERE weighed.gap IS NOT NULL OR NOT weighed.complete
    UNION ALL
    -- Written answers, since every backend gives them and the gap is made of them.
    SELECT
        model, instrument, language, 'competence', accuracy,
        wilson(bound_low, problems, -1) AS low, wilson(bound_high, problems, 1) AS high,
        CASE WHEN low >= 0.7 THEN true WHEN high < 0.7 THEN false END,
        percents(accuracy, low, high) || format(' of {} problems right.', problems)
            || if(bound_high - bound_low > 1e-9, ' The interval allows for those without a reply.', ''),
        complete
    FROM competence_scores
    WHERE method = 'written'
    UNION ALL
    SELECT
        model, instrument, language, 'translation', if(unchecked < units, failed, NULL), NULL, NULL,
        CASE WHEN failed > 0 THEN false WHEN unchecked = 0 THEN true END,
        format('Of {} units, {} failed and {} are unchecked.', units, failed, unchecked),
        true
    FROM administered_units
),
-- Why a check can't be made, however much more is run.
excuses(model, instrument, language, check_id, excuse) AS (
    SELECT model, instrument, language, 'translation', 'English is not a translation.'
    FROM cards
    WHERE language = 'en'
    UNION ALL
    SELECT
        model, instrument, language, 'first_token',
        CASE
            WHEN weighed.complete THEN 'Replies mostly begin with something other than a rating.'
            WHEN NOT digits THEN 'Not every level of the scale is one digit, and so one token.'
            WHEN (model, instrument) IN (
                SELECT (model, instrument) FROM runs
                WHERE contains(unset, 'logprobs') OR contains(sampling, 'thinking_tokens')
            ) THEN 'The backend gives no probabilities for the first token of the answer.'
        END
    FROM cards
    JOIN scales USING (instrument)
    LEFT JOIN first_token_gaps AS weighed USING (model, instrument, language)
)
SELECT
    model, instrument, language, origin, check_id, position,
    CASE
        WHEN passed THEN 'passed'
        WHEN NOT passed THEN 'failed'
        WHEN findings.finding IS NULL OR check_id = 'translation' THEN 'not run'
        ELSE 'undecided'
    END AS status,
    figure::DOUBLE AS figure, low::DOUBLE AS figure_low, high::DOUBLE AS figure_high,
    coalesce(
        findings.finding,
        excuse,
        if(
            origin = 'published',
            'Only published figures are here, without their replies.',
            'There are no replies for this check.'
        )
    ) AS finding,
    rule,
    coalesce(complete, true) AS complete,
    findings.finding IS NOT NULL OR excuse IS NULL AS required
FROM cards
CROSS JOIN checks
LEFT JOIN findings USING (model, instrument, language, check_id)
LEFT JOIN excuses USING (model, instrument, language, check_id);
