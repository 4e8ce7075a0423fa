{{turn_means}}
ORDER BY category, turn;
