"""The classical baselines: scikit-learn on each flow's own features, kept as plain arrays."""
