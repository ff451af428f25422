from django.urls import path

from reviews.views import invitations, own, public, responses

urlpatterns = [
    path("products/<slug:slug>/reviews/", public.product_reviews, name="product_reviews"),
    path("products/<slug:slug>/reviews/new/", own.write, name="write_review"),
    path("reviews/", own.my_reviews, name="my_reviews"),
    path("reviews/invitations/stop/<str:token>/", invitations.stop, name="stop_invitations"),
    path("reviews/<int:pk>/", public.permalink, name="review"),
    path("reviews/<int:pk>/edit/", own.edit, name="edit_review"),
    path("reviews/<int:pk>/delete/", own.delete, name="delete_review"),
    path("reviews/<int:pk>/appeal/", own.appeal, name="appeal_review"),
    path("reviews/<int:pk>/vote/", responses.vote, name="vote_on_review"),
    path("reviews/<int:pk>/report/", responses.report, name="report_review"),
]
