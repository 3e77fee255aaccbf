"""Flow files in, judged detectors out. A plain library: no Django, no Celery."""
