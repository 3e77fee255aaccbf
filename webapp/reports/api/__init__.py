"""Comparisons, leaderboards and saved comparisons in the REST API."""
