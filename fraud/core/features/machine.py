from fraud.core.arrays import Measurements
from fraud.core.features.terms import Feature, Judgement, Term
from fraud.core.view import View

LIKELY, CLEAR = 0, 1  # standard deviations past the detector's threshold


def measure(view: View) -> Measurements:
    # Where purchases are not known the term must still speak, and one given `paid` would be silent.
    return {"machine_writing": view.readings["machine_writing"], "known_buyer": view.history.paid[view.rows] == 1}


def _says(margin: float) -> str:
    if margin < LIKELY:
        return "The text does not read as machine-written"
    return f"The text {'strongly resembles' if margin >= CLEAR else 'resembles'} machine writing"


FEATURE = Feature(
    "Machine writing",
    measure,
    [
        Term(
            "machine_writing",
            _says,
            # Honest buyers polish their words with AI too, so against a buyer it counts for little.
            Judgement(
                [LIKELY, CLEAR],
                given_edges=[1],
                genuine=[[98.4, 0.9, 0.7], [96, 1.5, 2.5]],
                fake=[[85, 4, 11], [91, 2.5, 6.5]],
            ),
            given=("known_buyer",),
        ),
    ],
    flags={"machine_written": ("machine_writing", LIKELY)},
)
