"""Text cells to values: numbers, times, ports, protocols and labels."""
