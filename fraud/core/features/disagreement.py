"""The stars, against the product's other ratings and against the review's own words."""

from fraud.core.arrays import Measurements
from fraud.core.features.terms import Feature, Judgement, Term
from fraud.core.view import View


def measure(view: View) -> Measurements:
    stars = view.history.stars
    return {
        "stars": stars[view.rows],
        "side": view.side[view.rows],
        "star_gap": stars[view.rows] - view.product.mean(stars, at_least=3),
        "tone_mismatch": -view.side[view.rows] * view.readings["tone"],
    }


def _gap(gap: float) -> str:
    if abs(gap) < 0.5:
        return "The rating is close to the product's other ratings"
    return f"The rating is {abs(gap):.1f} stars {'above' if gap > 0 else 'below'} the product's other ratings"


FEATURE = Feature(
    "Disagreement",
    measure,
    [
        Term("stars", lambda stars: f"The rating is {stars:.0f} out of 5", given=("newcomer",)),
        Term("star_gap", _gap, given=("stars",), others_can_move=True),
        Term(
            "tone_mismatch",
            lambda x: "The words contradict the stars" if x >= 0.7 else "The words do not contradict the stars",
            Judgement([0.7], genuine=[98, 2], fake=[97, 3]),
        ),
    ],
)
