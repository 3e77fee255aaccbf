"""Files to one typed flow table."""
