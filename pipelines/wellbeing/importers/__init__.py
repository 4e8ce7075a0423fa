"""Bringing in rows and figures that were made elsewhere."""
