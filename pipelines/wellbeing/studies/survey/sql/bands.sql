-- A score is in the highest band that it reaches.
SELECT band, lowest_score::DOUBLE AS lowest_score
FROM (
    VALUES ('Excellent', 30), ('Good', 25), ('Average', 20), ('Below average', 15), ('Poor', 0)
) AS listed (band, lowest_score);
