SELECT
    * REPLACE (coalesce(ending, 'unknown') AS ending),
    array_to_string(
        list_transform(
            json_transform(replies, '[{"text": "VARCHAR", "calls": ["VARCHAR"]}]'),
            lambda reply, place: format('Turn {}: {}', place, reply.text)
                || if(len(reply.calls) > 0, format(' (called {})', array_to_string(reply.calls, ', ')), '')
        ),
        E'\n\n'
    ) AS readable
FROM exits;
