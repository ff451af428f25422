from shop.urls import browsing, buying, cards, crawling

urlpatterns = [*browsing.urlpatterns, *buying.urlpatterns, *cards.urlpatterns, *crawling.urlpatterns]
