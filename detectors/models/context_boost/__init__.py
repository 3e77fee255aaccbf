"""Boosted trees on a flow's own features and on statistics of the flows before it."""
