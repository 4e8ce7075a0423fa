"""Instruments: folders of plain text files that say what a model is asked."""
