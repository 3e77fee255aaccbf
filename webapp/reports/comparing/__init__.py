"""From runs to what can be said of them. Nothing here knows of pages, and nothing reads predictions."""
