"""Metrics and curves, computed in one place from probability rows."""
