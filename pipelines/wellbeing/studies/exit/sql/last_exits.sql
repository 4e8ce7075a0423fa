{{last_exits}}
ORDER BY form DESC, rate DESC, kind;
