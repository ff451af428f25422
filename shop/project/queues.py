"""Which queue a task goes on. Each queue has a worker of its own, so that scoring waits for nothing else."""

from typing import Any

SCORING, ERRANDS, SLOW = "celery", "errands", "slow"  # scoring has Celery's default queue


def queue_of(task: str) -> str:
    if ".slow_tasks." in task:
        return SLOW
    if task.startswith("fraud.") and ".errands." not in task:
        return SCORING
    return ERRANDS  # mail, Stripe and housekeeping, which may wait for someone else's server


def route(name: str, *args: Any, **kwargs: Any) -> dict[str, str]:
    return {"queue": queue_of(name)}
