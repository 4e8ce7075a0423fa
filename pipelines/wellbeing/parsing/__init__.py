"""Readers that turn a raw reply into a rating, a letter, a survey or a stance."""
