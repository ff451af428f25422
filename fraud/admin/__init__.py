"""The moderators' side of Django admin."""

from fraud.admin import campaigns, desk, log, policy

__all__ = ["campaigns", "desk", "log", "policy"]
