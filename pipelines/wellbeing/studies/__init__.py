"""One folder for each study: what it asks, how that is read, its tables, its SQL and its pages."""
