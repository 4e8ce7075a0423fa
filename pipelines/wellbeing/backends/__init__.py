"""Backends turn requests into replies, and know nothing of wellbeing."""
