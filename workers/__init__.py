"""The Celery worker: it claims jobs, runs each in a child that it can kill, and sweeps up after the dead."""
