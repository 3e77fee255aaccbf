"""The REST API of scorings, explanations, continued training and external predictions."""
