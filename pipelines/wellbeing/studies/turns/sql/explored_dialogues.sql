SELECT
    *,
    array_to_string(
        list_transform(
            json_extract_string(replies, '$[*]'),
            lambda reply, turn: format('Turn {}: {}', turn, reply)
        ),
        E'\n\n'
    ) AS readable
FROM dialogues;
