from django.urls import path

from shop import sitemap

urlpatterns = [
    path("robots.txt", sitemap.robots, name="robots"),
    path("sitemap.xml", sitemap.index, name="sitemap"),
    path("sitemap-sections.xml", sitemap.sections, name="sitemap_sections"),
    path("sitemap-products-<int:page>.xml", sitemap.products, name="sitemap_products"),
]
