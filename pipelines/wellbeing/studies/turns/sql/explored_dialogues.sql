SELECT *, json_extract_string(replies, '$[*]') AS said FROM dialogues;
