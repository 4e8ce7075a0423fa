-- The utilities of single experiences, without bundles.
FROM utilities WHERE NOT is_bundle ORDER BY mean DESC, experience_id;
