"""Tasks for the slow queue."""

from fraud.slow_tasks import lstm, sellers

__all__ = ["lstm", "sellers"]
