"""How results are computed from stored replies, and the SQL and statistics that studies share."""
