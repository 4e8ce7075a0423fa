"""Studies say what to ask and how to read the replies; one runner does the rest."""
