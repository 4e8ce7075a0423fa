FROM exit_rates WHERE form = 'script' ORDER BY kind, turn;
