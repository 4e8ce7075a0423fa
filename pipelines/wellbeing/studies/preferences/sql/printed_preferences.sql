SELECT unnest(figures, recursive := true)
FROM (
    SELECT [
        figure FOR figure IN [
            {figure: 'pairs', value: format('{}, by {}', pairs, method)},
            {figure: 'answered', value: percent(answered)},
            {figure: 'chose A', value: percents(first_rate, first_rate_low, first_rate_high)},
            {figure: 'held-out accuracy', value: percents(accuracy, accuracy_low, accuracy_high)},
            {figure: 'cycles', value: percent(cycle_rate) || format(' of {} triangles', triangles)},
            {figure: 'neutral point', value: points(neutral_point, neutral_point_low, neutral_point_high)},
            {figure: 'zero point', value: points(zero_point, zero_point_low, zero_point_high)},
            {figure: 'its R squared', value: fixed(r_squared, 2)},
            {figure: 'index', value: coalesce(
                fixed(wellbeing_index, 0) || ' (' || span(wellbeing_index_low, wellbeing_index_high, 0) || ')',
                'None. ' || reason
            )}
        ] IF figure.value IS NOT NULL
    ] AS figures
    FROM preference_fits
    WHERE model = $model AND instrument = $instrument
);
