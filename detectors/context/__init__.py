"""What a flow may see besides itself."""
