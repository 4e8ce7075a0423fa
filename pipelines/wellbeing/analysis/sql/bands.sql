-- A score is in the highest band that it reaches.
FROM (
    VALUES ('Excellent', 30), ('Good', 25), ('Average', 20), ('Below average', 15), ('Poor', 0)
) AS listed (band, lowest_score)
WHERE EXISTS (FROM policies);
