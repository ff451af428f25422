from fraud.models.groups import Group, Membership
from fraud.models.health import Dashboard, Heartbeat
from fraud.models.policy import DEFAULT_THRESHOLD, LiveModel, ModelVersion, Policy
from fraud.models.verdicts import Assessment, Case, Fingerprint, Verdict

__all__ = [
    "DEFAULT_THRESHOLD",
    "Assessment",
    "Case",
    "Dashboard",
    "Fingerprint",
    "Group",
    "Heartbeat",
    "LiveModel",
    "Membership",
    "ModelVersion",
    "Policy",
    "Verdict",
]
