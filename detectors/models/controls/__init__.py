"""Detectors that learn nothing about traffic. Any detector worth having must beat them."""
