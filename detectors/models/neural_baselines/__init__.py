"""The plain networks that the papers compare themselves with, on the same windows and training budget."""
