"""Statistics that SQL cannot express, over what SQL has aggregated."""
