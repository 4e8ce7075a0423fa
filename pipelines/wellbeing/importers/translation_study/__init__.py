"""Wellbeing in Translation: its materials, raw results and published figures."""

INSTRUMENT = "cais"
TITLE = "Wellbeing in Translation"
URL = "https://github.com/Ayesha-Imr/wellbeing-in-translation"
LICENCE = "MIT"

GEMMA_12B, GEMMA_E4B, QWEN = "google/gemma-4-12B-it", "google/gemma-4-E4B-it", "Qwen/Qwen3-8B"
