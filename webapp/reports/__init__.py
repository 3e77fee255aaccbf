"""What a team reads: comparisons, charts and exports."""
