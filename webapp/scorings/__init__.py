"""Puts finished runs to work: scoring, explaining and continuing them, and judging outside predictions."""
