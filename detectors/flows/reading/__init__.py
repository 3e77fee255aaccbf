"""Bytes on disk to batches of cells, whatever the container. Nothing here knows what a flow is."""
