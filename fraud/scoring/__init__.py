"""From the shop's tables to a verdict. `reviews.py` is the place to start."""
