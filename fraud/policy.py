"""What an admin can change about scoring."""

from fraud.models import ModelVersion, Policy


def set_policy(*, threshold: float, spot_check_rate: float, refits: bool) -> None:
    Policy.objects.filter(pk=Policy.current().pk).update(
        threshold=threshold, spot_check_rate=spot_check_rate, refits=refits
    )


def use_version(*, version: ModelVersion | None) -> None:
    """Score with this version, or the shipped model. Refits stop, or the next one would undo the choice."""
    Policy.objects.filter(pk=Policy.current().pk).update(version=version, refits=False)
