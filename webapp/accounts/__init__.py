"""Users, and the ways they sign in."""
