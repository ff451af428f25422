"""The moderators' side of Django admin."""

from fraud.admin import desk, log, policy

__all__ = ["desk", "log", "policy"]
