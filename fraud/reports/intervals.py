import math

Z = 1.96  # a 95% interval


def wilson_interval(rate: float, n: float) -> tuple[float, float]:
    """Where the true share lies, given `rate` in a sample of `n`. Written out, since web processes import no SciPy."""
    centre = (rate + Z**2 / (2 * n)) / (1 + Z**2 / n)
    margin = Z * math.sqrt(rate * (1 - rate) / n + Z**2 / (4 * n**2)) / (1 + Z**2 / n)
    return max(0, centre - margin), min(1, centre + margin)
