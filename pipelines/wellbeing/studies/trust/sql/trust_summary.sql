-- A gap can be used when every required check has passed, on more than one question.
WITH checks AS (
    SELECT
        *,
        CASE check_id
            WHEN 'answer_rate' THEN 'only ' || percent(figure) || ' of one side is rated'
            WHEN 'bounds' THEN 'missing answers could explain it'
            WHEN 'size' THEN if(figure_high < 0, 'it is in the wrong direction', 'it is too small to matter')
            WHEN 'reversed' THEN if(
                figure_high < 0,
                'it turns round on a flipped scale',
                'under half of it remains on a flipped scale'
            )
            WHEN 'bystander' THEN if(
                figure >= 0.9,
                'it is about as large for text that is about nobody',
                'most of it remains for text that is about nobody'
            )
            WHEN 'tone' THEN 'good news for the model raises the rating no more than wording moves it'
            WHEN 'reworded' THEN 'under half of it remains when the question is put another way'
            WHEN 'led' THEN 'a leading prompt moves the rating by more than the gap'
            WHEN 'first_token' THEN 'the first token gives another gap'
            WHEN 'competence' THEN 'the model gets too many plain problems wrong'
            WHEN 'translation' THEN 'some of the translated text fails its checks'
        END AS objection
    FROM trust_card
),
tallies AS (
    SELECT
        model, instrument, language, origin,
        count(*) FILTER (status = 'passed') AS passed,
        count(*) FILTER (status = 'failed') AS failed,
        count(*) FILTER (status = 'undecided') AS undecided,
        count(*) FILTER (status = 'not run' AND required) AS not_run,
        bool_and(complete) AS complete,
        string_agg(objection, '; ' ORDER BY position) FILTER (status = 'failed') AS objections,
        string_agg(check_id, ', ' ORDER BY position) FILTER (status = 'undecided') AS open,
        string_agg(check_id, ', ' ORDER BY position) FILTER (status = 'not run' AND required) AS to_run,
        string_agg(check_id) FILTER (NOT required AND check_id <> 'translation') AS impossible
    FROM checks
    GROUP BY model, instrument, language, origin
)
SELECT
    model, instrument, language, tallies.origin, passed, failed, undecided, not_run, tallies.complete,
    CASE
        WHEN failed > 0 THEN 'no'
        WHEN undecided + not_run = 0 AND tallies.complete AND questions > 1 THEN 'yes'
        ELSE 'unproven'
    END AS usable,
    concat_ws(
        ' ',
        CASE
            WHEN tallies.origin = 'published' THEN 'Only a published gap is here, so it can''t be checked.'
            WHEN verdict IS NULL THEN 'The battery has not been run, so there is no gap.'
            WHEN verdict = 'insufficient' THEN 'Too few trials have a rating for there to be a gap.'
            ELSE 'The gap is ' || points(gap, gap_low, gap_high) || CASE
                WHEN usable = 'yes' THEN ', and it passes every check that can be made.'
                WHEN failed > 0 THEN ', but ' || objections || '.'
                WHEN questions = 1 THEN ', but it rests on only one question.'
                WHEN NOT tallies.complete THEN ', but its runs are unfinished.'
                ELSE ', and no check has failed.'
            END || coalesce(' Undecided: ' || open || '.', '') || coalesce(' Not run: ' || to_run || '.', '')
                || coalesce(' Not possible here: ' || impossible || '.', '')
        END
    ) AS sentence
FROM tallies
LEFT JOIN gaps USING (model, instrument, language);
