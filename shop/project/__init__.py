import gc

# At Python's default of some hundreds of objects, searching for garbage takes a fifth of a worker's start.
gc.set_threshold(20_000)

from shop.project.celery import app as celery_app  # noqa: E402

__all__ = ["celery_app"]
