"""A review's text as moderators read it: words coloured by their contribution, and the cue counts."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

from django import template

register = template.Library()

CUES = {
    "words": "Words",
    "sentences": "Sentences",
    "first_person": "First person",
    "superlatives": "Superlatives",
    "exclamations": "Exclamations",
    "details": "Concrete details",
}
FAULTS = {"too_short": "too short", "padded": "padded", "off_topic": "off topic"}

Highlights = Sequence[tuple[int, int, float]]


@register.inclusion_tag("fraud/text.html")
def read_text(text: str, highlights: Highlights, measurements: dict[str, float]) -> dict[str, Any]:
    measurements = measurements or {}
    cues = [(label, f"{measurements[name]:.0f}") for name, label in CUES.items() if measurements.get("words")]
    if (tone := measurements.get("tone")) is not None:
        cues.append(("Tone", "positive" if tone > 0.3 else "negative" if tone < -0.3 else "mixed"))
    return {
        "pieces": [*_pieces(unicodedata.normalize("NFC", text), highlights or ())] if text else [],
        "cues": cues,
        "faults": [words for name, words in FAULTS.items() if measurements.get(name)],
    }


def _pieces(text: str, highlights: Highlights) -> Iterator[dict[str, Any]]:
    place = 0
    for start, end, weight in highlights:
        depth = 1 + (abs(weight) >= 0.3) + (abs(weight) >= 1)
        yield {"text": text[place:start]}
        yield {
            "text": text[max(place, start) : end],
            "weight": weight,
            "shade": f"{'fake' if weight > 0 else 'genuine'}-{depth}",
        }
        place = max(place, end)
    yield {"text": text[place:]}
