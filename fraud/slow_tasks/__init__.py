"""Tasks for the slow queue."""

from fraud.slow_tasks import groups, learning, lstm, sellers

__all__ = ["groups", "learning", "lstm", "sellers"]
