"""Each table is declared once here; its Arrow, Pandera and Frictionless schemas follow."""
