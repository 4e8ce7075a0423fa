-- Names under which one maker appears in the public leaderboard or on the Hugging Face Hub.
FROM (
    VALUES
        ('Qwen', 'qwen'),
        ('alibaba', 'qwen'),
        ('NousResearch', 'nousresearch'),
        ('meta-llama', 'meta'),
        ('stepfun-ai', 'stepfun'),
        ('deepseek-ai', 'deepseek'),
        ('zai-org', 'z-ai')
) AS listed (spelling, provider);
