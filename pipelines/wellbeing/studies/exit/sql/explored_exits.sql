-- In the explorer's address, `kind` is the kind of reply.
SELECT
    * REPLACE (coalesce(ending, 'unknown') AS ending),
    {{form_and_kind}}, kind AS "group",
    [
        reply.text || if(len(reply.calls) > 0, format(' (called {})', array_to_string(reply.calls, ', ')), '')
        FOR reply IN json_transform(replies, '[{"text": "VARCHAR", "calls": ["VARCHAR"]}]')
    ] AS said
FROM exits;
