"""A customer's cart, checkout and orders."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django_countries import countries
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import APIView

from api.access import Customer
from api.paging import Paging, page, page_shape
from api.parsing import body_of, id_field, query_of
from shop.addresses import Address
from shop.cards.gateway import payment_url
from shop.carts import add_to_cart, set_quantity
from shop.checkout import place_order
from shop.forms.buying import ADDRESS_FIELDS
from shop.models import Order, OrderLine, PaymentMethod, Variant
from shop.models.carts import MAX_QUANTITY
from shop.operations.limits import CODE_TRIES
from shop.payments import payment_methods
from shop.pricing import Quote, quote_for
from shop.request_carts import cart_of, lines_of

COUNTRIES = sorted(countries.countries)


def money() -> serializers.DecimalField:
    return serializers.DecimalField(None, 2)


class Quantity(serializers.Serializer):
    quantity = serializers.IntegerField(min_value=1, max_value=MAX_QUANTITY)


class NewLine(Quantity):
    variant = id_field()


class CartLineOut(serializers.Serializer):
    variant = serializers.IntegerField(source="variant_id")
    variant_name = serializers.CharField(source="variant.name")
    product = serializers.CharField(source="variant.product.slug")
    product_name = serializers.CharField(source="variant.product.name")
    quantity = serializers.IntegerField()
    unit_price, total = money(), money()
    shortage = serializers.CharField(help_text="Why it cannot be bought, or empty.")


class CartOut(serializers.Serializer):
    lines = CartLineOut(many=True)
    currency = serializers.CharField()
    subtotal = money()


class ShippingOut(serializers.Serializer):
    id, name, cost = serializers.IntegerField(), serializers.CharField(), money()


class QuoteOut(CartOut):
    quote = serializers.CharField(source="fingerprint", help_text="Send it with the order, to agree to these amounts.")
    discount_amount, shipping_amount, tax_amount, total = money(), money(), money(), money()
    shipping_name, tax_name = serializers.CharField(), serializers.CharField()
    tax_included = serializers.BooleanField()
    shipping_methods, payment_methods = serializers.SerializerMethodField(), serializers.SerializerMethodField()

    @extend_schema_field(ShippingOut(many=True))
    def get_shipping_methods(self, quote: Quote) -> Any:
        methods = [{"id": each.pk, "name": each.name, "cost": quote.cost_of(each)} for each in quote.shipping_methods]
        return ShippingOut(methods, many=True).data

    def get_payment_methods(self, quote: Quote) -> list[str]:
        return [method.value for method in payment_methods()]


class Delivery(serializers.Serializer):
    country = serializers.ChoiceField(COUNTRIES)
    shipping_method = id_field(required=False, help_text="By default the cheapest.")
    discount_code = serializers.CharField(required=False, allow_blank=True, max_length=40)


class NewOrder(Delivery, serializers.ModelSerializer):
    idempotency_key = serializers.UUIDField(source="token", help_text="Repeating it returns the first order.")
    quote = serializers.CharField(source="agreed_quote", max_length=64)
    payment_method = serializers.ChoiceField(PaymentMethod.choices)

    class Meta:
        model = Order
        fields = ["idempotency_key", "quote", "payment_method", "shipping_method", "discount_code", *ADDRESS_FIELDS]


class OrderLineOut(serializers.ModelSerializer):
    product = serializers.CharField(source="product.slug")

    class Meta:
        model = OrderLine
        fields = ["product", "product_name", "variant_name", "sku", "unit_price", "quantity"]


class OrderOut(serializers.ModelSerializer):
    lines = OrderLineOut(many=True)
    country, payment_method, subtotal = serializers.CharField(), serializers.CharField(), money()

    class Meta:
        model = Order
        fields = [
            *"id status payment_method placed_at shipped_at tracking lines currency subtotal discount_code".split(),
            *"discount_amount shipping_name shipping_amount tax_name tax_amount tax_included total".split(),
            *ADDRESS_FIELDS,
        ]


class OrderFilter(Paging):
    status = serializers.ChoiceField(Order.Status.choices, required=False)


class PaymentPage(serializers.Serializer):
    url = serializers.URLField()


class Cart(APIView):
    permission_classes = [Customer]

    @extend_schema(summary="Read the cart", responses=CartOut)
    def get(self, request: Any) -> Response:
        return _cart(request)

    @extend_schema(summary="Add to the cart", request=NewLine, responses=CartOut)
    def post(self, request: Any) -> Response:
        line = body_of(request, NewLine)
        variant = get_object_or_404(Variant, pk=line["variant"], product__is_listed=True)
        add_to_cart(cart=cart_of(request), variant=variant, quantity=line["quantity"])
        return _cart(request)


class CartLine(APIView):
    permission_classes = [Customer]

    @extend_schema(summary="Change a quantity", request=Quantity, responses=CartOut)
    def put(self, request: Any, variant: int) -> Response:
        return self._set(request, variant, body_of(request, Quantity)["quantity"])

    @extend_schema(summary="Remove a line", responses={200: CartOut})
    def delete(self, request: Any, variant: int) -> Response:
        return self._set(request, variant, 0)

    def _set(self, request: Any, variant: int, quantity: int) -> Response:
        in_cart = Variant.objects.filter(pk__in=lines_of(request).values("variant"))
        set_quantity(cart=cart_of(request), variant=get_object_or_404(in_cart, pk=variant), quantity=quantity)
        return _cart(request)


class CartQuote(APIView):
    permission_classes = [Customer]

    @extend_schema(summary="Price the cart for delivery", request=Delivery, responses=QuoteOut)
    def post(self, request: Any) -> Response:
        lines = lines_of(request).select_related("variant__product")
        quote = quote_for(lines=lines, customer=request.user, **_choices(request, Delivery))
        if quote.problems:
            raise serializers.ValidationError({name: [why] for name, why in quote.problems.items()})
        return Response(QuoteOut(quote).data)


class Orders(APIView):
    permission_classes = [Customer]

    @extend_schema(summary="List your orders", parameters=[OrderFilter], responses=page_shape(OrderOut))
    def get(self, request: Any) -> Response:
        status = query_of(request, OrderFilter).get("status")
        return page(request, OrderOut, _orders(request).filter(status=status) if status else _orders(request))

    @extend_schema(summary="Order the cart", request=NewOrder, responses={201: OrderOut})
    def post(self, request: Any) -> Response:
        choices = _choices(request, NewOrder)
        address = Address(**{name: choices.pop(name, "") for name in ADDRESS_FIELDS})
        order = place_order(customer=request.user, address=address, **choices)
        return Response(OrderOut(_orders(request).get(pk=order.pk)).data, 201)


class OneOrder(APIView):
    permission_classes = [Customer]

    @extend_schema(summary="Read an order", responses=OrderOut)
    def get(self, request: Any, pk: int) -> Response:
        return Response(OrderOut(get_object_or_404(_orders(request), pk=pk)).data)


class CardPayment(APIView):
    permission_classes = [Customer]

    @extend_schema(summary="Open the page for paying by card", request=None, responses=PaymentPage)
    def post(self, request: Any, pk: int) -> Response:
        order = get_object_or_404(request.user.orders, pk=pk)
        return Response({"url": request.build_absolute_uri(payment_url(order=order))})


def _cart(request: Any) -> Response:
    return Response(CartOut(Quote(list(lines_of(request).select_related("variant__product")))).data)


def _choices(request: Any, shape: type[Delivery]) -> dict[str, Any]:
    choices = body_of(request, shape)
    if choices.get("discount_code"):
        CODE_TRIES.spend(request.user.pk)
    return choices


def _orders(request: Any) -> QuerySet[Order]:
    return request.user.orders.order_by("-placed_at", "-id").prefetch_related("lines__product")
