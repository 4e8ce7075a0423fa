SELECT 'categories' AS study
