from fraud.models.groups import Group, Membership
from fraud.models.policy import DEFAULT_THRESHOLD, LiveModel, ModelVersion, Policy
from fraud.models.verdicts import Assessment, Case, Fingerprint, Verdict

__all__ = [
    "DEFAULT_THRESHOLD",
    "Assessment",
    "Case",
    "Fingerprint",
    "Group",
    "LiveModel",
    "Membership",
    "ModelVersion",
    "Policy",
    "Verdict",
]
