"""Activation probes: geometry, steering and patching."""
