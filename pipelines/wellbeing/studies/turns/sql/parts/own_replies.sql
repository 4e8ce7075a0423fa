SELECT
    model, instrument, language, experience_id, replicate, sample_idx,
    json_extract_string(replies, '$[*]') AS own_replies
FROM dialogues
