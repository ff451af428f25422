from shop.admin import accounts, catalogue, orders

__all__ = ["accounts", "catalogue", "orders"]
