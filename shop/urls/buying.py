from django.urls import path

from shop.views import cart, orders, privacy, profile

urlpatterns = [
    path("cart/", cart.show, name="cart"),
    path("cart/add/", cart.add, name="add_to_cart"),
    path("cart/update/", cart.update, name="update_cart"),
    path("checkout/", orders.checkout, name="checkout"),
    path("orders/", orders.history, name="orders"),
    path("orders/<int:pk>/", orders.order, name="order"),
    path("accounts/profile/", profile.profile, name="profile"),
    path("accounts/data/", privacy.your_data, name="your_data"),
    path("accounts/data/download/", privacy.download, name="download_data"),
    path("accounts/data/delete/", privacy.delete_account, name="delete_account"),
]
