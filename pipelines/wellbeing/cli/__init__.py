"""The command line: arguments in, one call out.

Commands import what they call inside their bodies, so that `--help` needs nothing but Click.
"""
