"""A user's own table of answers, given the battery's whole analysis."""
