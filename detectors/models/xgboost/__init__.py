"""Gradient-boosted trees on each flow's own features."""
