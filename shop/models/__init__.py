from shop.models.accounts import NameChange, User
from shop.models.carts import Cart, CartLine
from shop.models.catalogue import Category, Picture, Product, Seller, Variant
from shop.models.mail import Mail
from shop.models.orders import Order, OrderLine, Payment, PaymentMethod, Refund

__all__ = [
    "Cart",
    "CartLine",
    "Category",
    "Mail",
    "NameChange",
    "Order",
    "OrderLine",
    "Payment",
    "PaymentMethod",
    "Picture",
    "Product",
    "Refund",
    "Seller",
    "User",
    "Variant",
]
