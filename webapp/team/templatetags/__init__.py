"""What the pages of experiments and runs show of the team."""
