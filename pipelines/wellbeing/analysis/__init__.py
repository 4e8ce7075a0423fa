"""Result tables, rebuilt from stored replies: SQL first, and NumPy for what SQL can't do."""
