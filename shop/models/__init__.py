from shop.models.accounts import NameChange, SavedAddress, User
from shop.models.carts import Cart, CartLine
from shop.models.catalogue import Category, Product, Seller, Variant
from shop.models.mail import Mail
from shop.models.orders import Order, OrderLine, Payment, PaymentMethod, Refund
from shop.models.pictures import Picture
from shop.models.pricing import Discount, ShippingMethod, TaxRate

__all__ = [
    "Cart",
    "CartLine",
    "Category",
    "Discount",
    "Mail",
    "NameChange",
    "Order",
    "OrderLine",
    "Payment",
    "PaymentMethod",
    "Picture",
    "Product",
    "Refund",
    "SavedAddress",
    "Seller",
    "ShippingMethod",
    "TaxRate",
    "User",
    "Variant",
]
