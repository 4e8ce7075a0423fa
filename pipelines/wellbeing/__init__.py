"""Measure what language models report about their own wellbeing."""
