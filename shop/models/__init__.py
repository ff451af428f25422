from shop.models.accounts import NameChange, User
from shop.models.catalogue import Category, Picture, Product, Seller, Variant
from shop.models.orders import Order, OrderLine, Payment, Refund

__all__ = [
    "Category",
    "NameChange",
    "Order",
    "OrderLine",
    "Payment",
    "Picture",
    "Product",
    "Refund",
    "Seller",
    "User",
    "Variant",
]
