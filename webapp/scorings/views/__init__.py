"""The pages of scorings, explanations, continued training and external predictions."""
