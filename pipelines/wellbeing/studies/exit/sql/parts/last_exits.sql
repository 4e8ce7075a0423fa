FROM exit_rates
QUALIFY turn = max(turn) OVER (PARTITION BY model, instrument, language, form, kind)
