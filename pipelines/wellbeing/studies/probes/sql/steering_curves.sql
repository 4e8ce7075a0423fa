FROM dose_response WHERE source_task = task ORDER BY ALL;
