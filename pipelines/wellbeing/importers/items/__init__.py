"""A user's experiences and questions, from a table."""
