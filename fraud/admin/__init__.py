"""The moderators' side of Django admin."""

from fraud.admin import desk, log

__all__ = ["desk", "log"]
