"""Experiments and their runs: what to train, on which flows, and how it went."""
