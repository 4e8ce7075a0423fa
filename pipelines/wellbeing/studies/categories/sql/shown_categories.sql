-- Where the study of categories was not run, the battery's replies stand in for it.
SELECT category_means.*, coalesce(study, 'battery') AS study
FROM category_means
LEFT JOIN (FROM progress WHERE study = 'categories') USING (model, instrument, language);
