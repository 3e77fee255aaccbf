"""What the five papers did and reported, as data."""
