from fraud.models import lab, lstm, sellers
from fraud.models.clients import Client, ClientFingerprint, ClientReview
from fraud.models.groups import Group, Membership
from fraud.models.health import Dashboard, Heartbeat
from fraud.models.policy import DEFAULT_THRESHOLD, LiveModel, ModelVersion, Policy
from fraud.models.verdicts import Assessment, Case, Fingerprint, Verdict

__all__ = [
    "DEFAULT_THRESHOLD",
    "Assessment",
    "Case",
    "Client",
    "ClientFingerprint",
    "ClientReview",
    "Dashboard",
    "Fingerprint",
    "Group",
    "Heartbeat",
    "LiveModel",
    "Membership",
    "ModelVersion",
    "Policy",
    "Verdict",
    "lab",
    "lstm",
    "sellers",
]
