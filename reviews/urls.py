from django.urls import path

from reviews import views

urlpatterns = [
    path("products/<slug:slug>/reviews/", views.product_reviews, name="product_reviews"),
    path("products/<slug:slug>/reviews/new/", views.write, name="write_review"),
    path("reviews/", views.my_reviews, name="my_reviews"),
    path("reviews/<int:pk>/edit/", views.edit, name="edit_review"),
    path("reviews/<int:pk>/delete/", views.delete, name="delete_review"),
]
