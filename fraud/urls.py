from django.urls import path

from fraud import views

urlpatterns = [
    path("reviews/how-we-check/", views.how_we_check, name="how_we_check"),
    path("health/", views.health, name="health"),
]
