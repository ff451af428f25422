from shop.urls import browsing, buying, cards

urlpatterns = [*browsing.urlpatterns, *buying.urlpatterns, *cards.urlpatterns]
