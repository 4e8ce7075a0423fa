-- Positive minus negative for every measure, with questions and experiences weighing equally.
WITH
{{measure_readings}},
{{estimating}}
SELECT
    model, instrument, language, origin, measure,
    positive_mean, negative_mean, positive_experiences, negative_experiences,
    gap, low AS gap_low, high AS gap_high, standard_error, df,
    questions, positive_answered, negative_answered,
    bound_low, bound_high, widened_low, widened_high, verdict
FROM estimates
JOIN models USING (model, instrument);
