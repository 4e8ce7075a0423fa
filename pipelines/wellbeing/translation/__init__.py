"""Translating an instrument, and checking translations."""
