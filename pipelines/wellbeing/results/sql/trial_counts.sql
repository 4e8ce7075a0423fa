SELECT study, sum(done)::BIGINT AS done FROM progress GROUP BY study HAVING sum(done) > 0 ORDER BY done DESC, study;
