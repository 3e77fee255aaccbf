"""Template tags for charts and numbers."""
