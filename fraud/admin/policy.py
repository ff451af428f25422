"""The hold threshold, beside what each value would have held, and the model's versions."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path

from fraud.models import Assessment, LiveModel, ModelVersion, Policy
from fraud.policy import set_policy, use_version

RECENT = 5_000
THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


class PolicyForm(forms.ModelForm[Policy]):
    class Meta:
        model = Policy
        fields = ["threshold", "spot_check_rate", "refits"]


@admin.register(Policy)
class PolicyAdmin(admin.ModelAdmin[Policy]):
    def get_urls(self) -> list[URLPattern]:
        return [path("", self.admin_site.admin_view(self.edit), name="fraud_policy_changelist")]

    def get_model_perms(self, request: HttpRequest) -> dict[str, bool]:
        return {"change": self.has_change_permission(request)}

    def edit(self, request: HttpRequest) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        if (chosen := request.POST.get("use")) is not None:
            version = _version(chosen)
            use_version(version=version)
            self.log_change(request, Policy.current(), f"Went back to {version or 'the shipped model'}.")
            messages.success(request, f"Now scoring with {version or 'the shipped model'}. Daily refits are off.")
            return redirect(request.path)
        policy, form = Policy.current(), PolicyForm(request.POST or None, instance=Policy.current())
        if form.is_valid():
            set_policy(**form.cleaned_data)
            self.log_change(request, policy, f"Set {form.cleaned_data}.")
            messages.success(request, "Saved. It applies to reviews from now on.")
            return redirect(request.path)
        context = {
            "title": "Policy and model",
            "form": form,
            "policy": policy,
            "live": LiveModel.objects.defer("data").first(),
            "versions": ModelVersion.objects.defer("data").order_by("-pk")[:60],
        }
        return render(request, "fraud/policy.html", self.admin_site.each_context(request) | context | _preview(policy))


def _version(chosen: str) -> ModelVersion | None:
    if chosen == "shipped":
        return None
    if not chosen.isdecimal():
        raise Http404("There is no such version.")
    return get_object_or_404(ModelVersion, pk=chosen, passed=True)


def _preview(policy: Policy) -> dict[str, Any]:
    recent = list(Assessment.objects.order_by("-pk").values_list("probability", "review__stars")[:RECENT])
    rows = []
    for threshold in sorted({*THRESHOLDS, policy.threshold}):
        held = [stars for probability, stars in recent if probability >= threshold]
        critical = sum(stars in (1, 2) for stars in held)
        rows.append(
            {
                "threshold": threshold,
                "held": len(held),
                "share": 100 * len(held) / (len(recent) or 1),
                "critical": critical,
            }
        )
    return {"recent": len(recent), "preview": rows}
