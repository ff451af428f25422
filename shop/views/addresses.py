from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from shop.addresses import forget_address, save_address
from shop.forms.buying import AddressForm
from shop.views.requests import CustomerRequest


@never_cache
@login_required
def book(request: CustomerRequest, pk: int | None = None) -> HttpResponse:
    editing = get_object_or_404(request.user.addresses, pk=pk) if pk else None
    initial = model_to_dict(editing) if editing else {"country": str(request.user.location)}
    form = AddressForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        save_address(customer=request.user, address=form.address(), replacing=editing)
        messages.success(request, "The address has been saved.")
        return redirect("addresses")
    context = {"form": form, "editing": editing, "addresses": request.user.addresses.all()}
    return render(request, "shop/addresses.html", context)


@require_POST
@login_required
def remove(request: CustomerRequest, pk: int) -> HttpResponse:
    forget_address(address=get_object_or_404(request.user.addresses, pk=pk))
    messages.success(request, "The address has been removed.")
    return redirect("addresses")
