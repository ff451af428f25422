"""How strongly a text advertises: Naive Bayes on English wording, plus points for the contacts that it gives."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from fraud.core.arrays import Array, Measurements
from fraud.core.text.contacts import LOOK_ALIKES, Contact, Kind, find_contacts, unmasked
from fraud.core.text.detector import SHIPPED, Detector
from fraud.core.text.grams import hashed, spread, word_codes
from fraud.core.text.words import Text, stem

FILE = SHIPPED / "adverts.npz"
BITS = 18
SIZES = range(1, 3)
# Strengths, in the text model's log-odds.
LIKELY = 3.0
CLEAR = 11.0
ENGLISH = 0.6  # the share of a text's words that the model must know
PASSAGE_DOUBT = 12.0  # a long text has many passages, so one of them will lean that way by chance
FEW_WORDS = 25  # beside a link, too few for the link to be an aside
BARE_LINK = 8.0  # for a link with hardly a review around it
ASIDE = 4.0  # for any other contact that nothing explains
PLEA = 7.0  # for asking something of the reader on the writer's own behalf

# Only as an order to the reader: "I can watch my videos" asks nothing.
_PLEA = re.compile(
    r"\b(?=[acdefjlmsuvwg])(?<!\bi )(?<!\bwe )(?<!\bto )(?<!\bi can )(?<!\bme )(?<!\bi could )(?<!\bcan't )"
    r"(?:su[bcs]{1,3}ri?b(?:e\b(?! (?:and|&|n) save| to (?:the|their|a|an|it)\b)|irse)|sub (?:to )?me"
    r"|(?:check|visit|watch|follow|join|look at|listen to|go to)(?: out)? (?:my|our) (?:\w{1,12} ){0,2}"
    r"(?:chan+el|vid|page|blog|site|website|profile|shop|store|group|cover|mixtape|playlist)"
    r"|check (?:me|us) out|check out (?:my|our)|(?:follow|add|dm|message) (?:me|us) (?:on|at|for)|like this comment"
    r"|use (?:my|our) (?:\w{1,12} )?(?:code|link)|click (?:here|the link|my)"
    r"|(?:make|earn) (?:\w{1,8} )?money (?:online|from home|fast))"
)


@dataclass(frozen=True)
class Wording:
    weights: Array  # log P(n-gram | advert) / P(n-gram | other), by slot
    known: Array  # whether a slot holds an English word

    def shares(self, slots: Array, length: int) -> Array | None:
        """Each word's log-odds, or nothing if the words are not English."""
        if not length or self.known[slots[:length]].mean() < ENGLISH:
            return None
        # An n-gram counts once, however often it is repeated.
        _, which, repeats = np.unique(slots, return_inverse=True, return_counts=True)
        return spread(self.weights[slots] / repeats[which], length, SIZES)


@dataclass(frozen=True)
class Parts:
    """A text's contacts, and the words outside them."""

    contacts: list[Contact]
    places: Array  # of those words among all the text's words
    slots: Array
    pleads: bool

    @classmethod
    def of(cls, text: Text) -> "Parts":
        contacts, outside = find_contacts(text), np.ones(len(text.words), dtype=bool)
        for contact in contacts:
            outside &= ~_within(text, contact)
        stems = text.stems if text.lower.isascii() or text.han else list(map(_plain_stem, text.words))
        slots = hashed(word_codes(stems)[outside], SIZES, BITS)
        return cls(contacts, np.flatnonzero(outside), slots, bool(_PLEA.search(unmasked(text))))


@cache
def shipped_wording() -> Wording:
    with np.load(FILE) as stored:
        return Wording(stored["weights"].astype(np.float32), stored["known"])


def strength(parts: Parts, wording: Wording) -> float:
    """NaN for a text that is not English and has no contact or plea."""
    shares = wording.shares(parts.slots, len(parts.places))
    points = max((_points(contact, len(parts.places)) for contact in parts.contacts), default=math.nan)
    if shares is None:
        # A phone number or a link with no other sign is ordinary in a review.
        return np.fmax(0 if points <= ASIDE else points, PLEA if parts.pleads else math.nan)
    # An advert tacked on to a real review is judged by itself, as the run of words with the highest sum.
    running = np.append(0, shares.cumsum())
    passage = (running - np.minimum.accumulate(running)).max()
    worded = max(running[-1], passage - PASSAGE_DOUBT) + PLEA * parts.pleads
    if not parts.contacts:
        return worded
    if not points:
        # Pointing to a video or a helpline takes an advert's words.
        return worded - ASIDE
    # Harmless words around it do not undo a contact that is damning by itself.
    return points + (max(worded, 0) if points >= CLEAR else worded)


def read(texts: Sequence[Text]) -> Measurements:
    parts = [Parts.of(text) for text in texts]
    return {
        "advert": np.array([strength(each, shipped_wording()) for each in parts]),
        "advert_contact": np.array([max((c.kind for c in each.contacts), default=math.nan) for each in parts], float),
    }


def explain(text: Text) -> Array:
    parts, shares = Parts.of(text), np.zeros(len(text.words))
    if (worded := shipped_wording().shares(parts.slots, len(parts.places))) is not None:
        shares[parts.places] = worded
    for contact in parts.contacts:
        within = _within(text, contact)
        shares[within] = _points(contact, len(parts.places)) / max(1, within.sum())
    return shares


DETECTOR = Detector(("advert", "advert_contact"), read, explain)


def _points(contact: Contact, other_words: int) -> float:
    brief, handle = other_words < FEW_WORDS, contact.kind == Kind.HANDLE
    signs = contact.disguised + contact.invited + handle - contact.excused
    # In a long review a disguise alone proves little: customers write "dot com" to get past shops that strip links.
    if signs >= 2 or (signs == 1 and (handle or (brief and contact.disguised))):
        return CLEAR + 2 * signs
    if signs == 1:
        return CLEAR if contact.invited and brief else CLEAR - 2
    if contact.excused:
        return 0
    return BARE_LINK if contact.kind == Kind.LINK and brief else ASIDE


def _within(text: Text, contact: Contact) -> Array:
    return (text.spans[:, 1] > contact.start) & (text.spans[:, 0] < contact.end)


def _plain_stem(word: str) -> str:
    """A word that mixes alphabets is read as Latin; one wholly in another alphabet is left alone."""
    return stem(word.translate(LOOK_ALIKES) if min(word).isascii() else word)
