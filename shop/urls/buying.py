from django.urls import path

from shop.views import addresses, cart, checkout, orders, privacy, profile

urlpatterns = [
    path("cart/", cart.show, name="cart"),
    path("cart/add/", cart.add, name="add_to_cart"),
    path("cart/update/", cart.update, name="update_cart"),
    path("checkout/", checkout.checkout, name="checkout"),
    path("orders/", orders.history, name="orders"),
    path("orders/<int:pk>/", orders.order, name="order"),
    path("orders/<int:pk>/pay/", orders.pay, name="pay_order"),
    path("accounts/addresses/", addresses.book, name="addresses"),
    path("accounts/addresses/<int:pk>/", addresses.book, name="edit_address"),
    path("accounts/addresses/<int:pk>/remove/", addresses.remove, name="remove_address"),
    path("accounts/profile/", profile.profile, name="profile"),
    path("accounts/data/", privacy.your_data, name="your_data"),
    path("accounts/data/download/", privacy.download, name="download_data"),
    path("accounts/data/delete/", privacy.delete_account, name="delete_account"),
]
