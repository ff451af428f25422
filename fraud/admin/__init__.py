"""The moderators' side of Django admin."""

from fraud.admin import campaigns, dashboard, desk, lab, log, policy, sellers

__all__ = ["campaigns", "dashboard", "desk", "lab", "log", "policy", "sellers"]
