"""What is for sale."""

from django.conf import settings
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.access import Visitor
from api.paging import Paging, page, page_shape
from api.parsing import query_of
from reviews.models import Rating
from reviews.reading import rating_of
from shop.browsing import filtered, in_tiers
from shop.descriptions import description_html
from shop.forms.browsing import SORTS
from shop.listings import CATEGORIES, LISTED
from shop.models import Category, Picture, Product, Variant
from shop.pictures import media_url

PRODUCTS = LISTED.select_related("rating", "category", "seller").prefetch_related("variants", "pictures")


class CategoryOut(serializers.ModelSerializer):
    class Meta:
        model = Category
        fields = ["slug", "name", "description"]


class VariantOut(serializers.ModelSerializer):
    in_stock = serializers.BooleanField(source="stock")

    class Meta:
        model = Variant
        fields = ["id", "name", "sku", "price", "in_stock"]


class PictureOut(serializers.Serializer):
    url = serializers.SerializerMethodField()
    description = serializers.CharField()

    def get_url(self, picture: Picture) -> str:
        return self.context["request"].build_absolute_uri(media_url(str(picture.image)))


class RatingOut(serializers.Serializer):
    average = serializers.FloatField(allow_null=True)
    reviews = serializers.IntegerField()
    histogram = serializers.DictField(child=serializers.IntegerField())

    def get_attribute(self, instance: Product) -> Rating:
        return rating_of(instance)


class ProductOut(serializers.ModelSerializer):
    category = serializers.CharField(source="category.slug")
    seller = serializers.CharField(source="seller.slug")
    seller_name = serializers.CharField(source="seller.name")
    description = serializers.SerializerMethodField(help_text="Sanitised HTML. Every other string is plain text.")
    currency = serializers.SerializerMethodField()
    rating = RatingOut()
    variants = VariantOut(many=True)
    pictures = PictureOut(many=True)

    class Meta:
        model = Product
        fields = "slug name description category seller seller_name currency rating variants pictures".split()

    def get_description(self, product: Product) -> str:
        return description_html(product.description)

    def get_currency(self, product: Product) -> str:
        return settings.CURRENCY


class ProductFilter(Paging):
    q = serializers.CharField(default="", max_length=200, help_text="Words or a SKU.")
    category = serializers.SlugField(required=False)
    seller = serializers.SlugField(required=False)
    min_price = serializers.DecimalField(12, 2, min_value=0, required=False)
    max_price = serializers.DecimalField(12, 2, min_value=0, required=False)
    rating = serializers.IntegerField(min_value=1, max_value=5, required=False, help_text="The least average.")
    in_stock = serializers.BooleanField(required=False)
    sort = serializers.ChoiceField(SORTS, required=False, help_text="By default relevance, or newest without `q`.")


class Products(APIView):
    permission_classes = [Visitor]

    @extend_schema(summary="Browse or search", parameters=[ProductFilter], responses=page_shape(ProductOut))
    def get(self, request: Request) -> Response:
        wanted = query_of(request, ProductFilter)
        products = filtered(
            PRODUCTS.filter(**{f"{name}__slug": wanted[name] for name in ("category", "seller") if name in wanted}),
            **{name: wanted[name] for name in ("min_price", "max_price", "rating", "in_stock") if name in wanted},
        )
        tiers = in_tiers(products, sort=wanted.get("sort", ""), query=wanted["q"])
        if wanted["q"] and "sort" not in wanted:  # tiers of relevance overlap
            for later in reversed(range(len(tiers))):
                for earlier in tiers[:later]:
                    tiers[later] = tiers[later].exclude(pk__in=earlier.values("pk"))
        return page(request, ProductOut, *tiers)


class OneProduct(APIView):
    permission_classes = [Visitor]

    @extend_schema(summary="Read a product", responses=ProductOut)
    def get(self, request: Request, slug: str) -> Response:
        return Response(ProductOut(get_object_or_404(PRODUCTS, slug=slug), context={"request": request}).data)


class Categories(APIView):
    permission_classes = [Visitor]

    @extend_schema(
        summary="List categories in use",
        parameters=[Paging],
        responses=page_shape(CategoryOut),
    )
    def get(self, request: Request) -> Response:
        return page(request, CategoryOut, CATEGORIES.order_by("name", "id"))
