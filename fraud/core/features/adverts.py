from fraud.core.arrays import Measurements
from fraud.core.features.terms import Feature, Judgement, Term
from fraud.core.text.adverts import CLEAR, LIKELY
from fraud.core.text.contacts import Kind
from fraud.core.view import View

STRONG = 6.0  # enough to hold an author who is not known to have bought
CONTACTS = {
    Kind.PHONE: "a phone number",
    Kind.EMAIL: "an email address",
    Kind.LINK: "a web address",
    Kind.HANDLE: "a messaging handle",
}


def measure(view: View) -> Measurements:
    return {name: view.readings[name] for name in ("advert", "advert_contact")}


def _says(strength: float) -> str:
    if strength >= CLEAR:
        return "The text is plainly an advert"
    return "The text reads like an advert" if strength >= LIKELY else "The text does not read like an advert"


FEATURE = Feature(
    "Advert",
    measure,
    [
        Term(
            "advert",
            _says,
            # Most fakes are not adverts, so the lack of one says almost nothing.
            Judgement([LIKELY, STRONG, CLEAR], genuine=[99.8588, 0.12, 0.02, 0.0012], fake=[93, 0.5, 1.5, 5]),
        ),
        Term(
            "advert_contact",
            lambda kind: f"The text gives {CONTACTS[Kind(round(kind))]}",
            Judgement(
                [Kind.LINK, Kind.HANDLE],
                given_edges=[LIKELY],
                genuine=[[30, 68, 2], [25, 70, 5]],
                fake=[[30, 68, 2], [18, 62, 20]],
            ),
            given=("advert",),
            often_missing=True,
        ),
    ],
    flags={"advert": ("advert", LIKELY)},
)
