"""Puts a trained model to work on another dataset. Importing this imports no machine-learning library."""
