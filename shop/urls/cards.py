from django.urls import path

from shop.cards import views

urlpatterns = [
    path("cards/webhook/", views.webhook, name="card_webhook"),
    path("cards/return/<int:pk>/", views.returned, name="card_return"),
]
