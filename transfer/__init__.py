"""Bringing a shop in, and taking its data out."""
