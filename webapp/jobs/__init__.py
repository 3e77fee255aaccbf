"""The queue: one table of jobs, shared by imports and runs."""
