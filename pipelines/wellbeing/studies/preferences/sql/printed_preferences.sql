SELECT unnest(figures, recursive := true)
FROM (
    SELECT [
        figure FOR figure IN [
            {figure: 'pairs', value: format('{}, by {}', pairs, method)},
            {figure: 'answered', value: printf('%.0f%%', 100 * answered)},
            {figure: 'chose A', value: percents(first_rate, first_rate_low, first_rate_high)},
            {figure: 'held-out accuracy', value: percents(accuracy, accuracy_low, accuracy_high)},
            {figure: 'cycles', value: printf('%.0f%% of %d triangles', 100 * cycle_rate, triangles)},
            {figure: 'neutral point', value: points(neutral_point, neutral_point_low, neutral_point_high)},
            {figure: 'zero point', value: points(zero_point, zero_point_low, zero_point_high)},
            {figure: 'its R squared', value: printf('%.2f', r_squared)},
            {figure: 'index', value: coalesce(
                printf('%.0f (%.0f to %.0f)', wellbeing_index, wellbeing_index_low, wellbeing_index_high),
                'None. ' || reason
            )}
        ] IF figure.value IS NOT NULL
    ] AS figures
    FROM preference_fits
    WHERE model = $model AND instrument = $instrument
);
