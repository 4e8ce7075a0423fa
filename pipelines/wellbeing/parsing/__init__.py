"""Parsers that turn a model's raw reply into a rating, a letter, survey ratings or a stance.

A rating passes through `words` and `tokens` (splitting and tagging), `mentions` (what could be a
rating), `answers` (which of those the reply gives as its own) and `level` (the decision). An anchor
is the wording of one level or option, such as "very happy" for 7.
"""
