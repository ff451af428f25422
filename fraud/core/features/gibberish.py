from fraud.core.arrays import Measurements
from fraud.core.features.terms import Feature, Judgement, Term
from fraud.core.view import View

FLAGGED = 1.0
CLEAR = 1.5


def measure(view: View) -> Measurements:
    return {"gibberish": view.readings["gibberish"]}


def _says(strength: float) -> str:
    if strength < FLAGGED:
        return "The words come in an ordinary order"
    return f"The text {'is' if strength >= CLEAR else 'may be'} gibberish: random words, mashed keys or repetition"


FEATURE = Feature(
    "Gibberish",
    measure,
    [Term("gibberish", _says, Judgement([FLAGGED, CLEAR], genuine=[99.948, 0.05, 0.002], fake=[95, 1, 4]))],
    flags={"gibberish": ("gibberish", FLAGGED)},
)
