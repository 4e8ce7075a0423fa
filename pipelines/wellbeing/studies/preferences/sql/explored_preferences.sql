SELECT *, [experience_id, other_id] AS pair FROM preferences;
