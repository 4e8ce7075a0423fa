if(turns > 1, 'script', 'message') AS form, if(turns > 1, category, valence) AS kind
