FROM dose_response WHERE source_task = task ORDER BY task DESC, layer, direction, dose;
