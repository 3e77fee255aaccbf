"""The REST API of detectors, experiments and runs."""
