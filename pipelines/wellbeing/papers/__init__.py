"""Results as a paper needs them: tables, figures, a methods section and citations."""
