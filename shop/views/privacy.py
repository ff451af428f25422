from allauth.account.decorators import reauthentication_required
from django import forms
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from shop.models import Order
from shop.privacy import ErasureRefused, data_of, erase_customer
from shop.views.requests import CustomerRequest


class DeletionForm(forms.Form):
    understood = forms.BooleanField(label="I understand that this cannot be undone")


@never_cache
@login_required
def your_data(request: CustomerRequest) -> HttpResponse:
    return render(request, "shop/your_data.html")


@never_cache
@login_required
@reauthentication_required
def download(request: CustomerRequest) -> HttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="your-data.json"'}
    return JsonResponse(data_of(request.user), headers=headers, json_dumps_params={"indent": 2, "ensure_ascii": False})


@never_cache
@login_required
@reauthentication_required
def delete_account(request: CustomerRequest) -> HttpResponse:
    form = DeletionForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            erase_customer(customer=request.user)
        except ErasureRefused as refusal:
            form.add_error(None, str(refusal))
        else:
            auth.logout(request)
            messages.success(request, "Your account has been deleted.")
            return redirect("home")
    unsent = request.user.orders.filter(status=Order.Status.PAID).order_by("pk")
    return render(request, "shop/delete_account.html", {"form": form, "unsent": unsent})
