"""The processes that Flowjury starts, a module each: the web server, a Celery worker, and one job."""
