from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from shop.accounts import update_profile
from shop.forms.accounts import OwnProfileForm
from shop.views.requests import CustomerRequest


@never_cache
@login_required
def profile(request: CustomerRequest) -> HttpResponse:
    current = model_to_dict(request.user, list(OwnProfileForm.base_fields))
    form = OwnProfileForm(request.POST if request.method == "POST" else None, initial=current)
    if form.is_valid():
        update_profile(customer=request.user, **form.cleaned_data)
        messages.success(request, "Your profile has been saved.")
        return redirect("profile")
    return render(request, "shop/profile.html", {"form": form})
