"""Charts, drawn with Altair into SVG that needs no script."""
