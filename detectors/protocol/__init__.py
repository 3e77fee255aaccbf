"""A flow table to a task: classes, split and scaled features."""
