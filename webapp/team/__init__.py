"""Working together on experiments: tags, comments, review marks, archiving and deleting."""
