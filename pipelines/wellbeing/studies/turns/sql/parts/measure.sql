SELECT 'turns' AS study, 'scripts' AS items
