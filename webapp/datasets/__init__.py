"""Uploaded flow files, their column roles and their audit."""
