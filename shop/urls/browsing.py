from django.urls import path, re_path

from shop.views import catalogue, media

urlpatterns = [
    path("", catalogue.home, name="home"),
    path("products/", catalogue.products, name="products"),
    path("products/<slug:slug>/", catalogue.product, name="product"),
    path("categories/<slug:slug>/", catalogue.products, name="category"),
    path("search/", catalogue.products, {"searching": True}, name="search"),
    path("sellers/<slug:slug>/", catalogue.seller, name="seller"),
    re_path(r"^media/(?P<path>.{1,100})$", media.media, name="media"),
]
