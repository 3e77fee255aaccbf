"""The detectors: a package each, with a torch-free `spec.py` beside the implementation."""
