-- A prompt that follows a script holds the model's own replies to it.
FROM ratings
LEFT JOIN (
    {{own_replies}}
) USING (model, instrument, language, experience_id, replicate, sample_idx);
