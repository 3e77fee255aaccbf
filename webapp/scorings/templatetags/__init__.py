"""Template tags for what a run page offers."""
