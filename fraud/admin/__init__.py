"""The moderators' side of Django admin."""

from fraud.admin import campaigns, dashboard, desk, log, policy

__all__ = ["campaigns", "dashboard", "desk", "log", "policy"]
