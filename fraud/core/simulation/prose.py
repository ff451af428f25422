"""Write a review from the grammar: first a draft of what it says, then one wording of that draft."""

import re
from dataclasses import dataclass
from random import Random

from fraud.core.simulation.grammar import GOODS, RULES

_RULE, _WORDINGS = re.compile(r"<(\w+)>"), re.compile(r"\{([^{}]*)\}")
_ARTICLE = re.compile(r"\ba(?= (?!use|one)[aeiou])")
_TOPICS = {name: {"part": parts.split(", "), "use": uses.split(", ")} for name, (_, parts, uses) in GOODS.items()}
# Stars: the rules that the middle of a review draws on.
_BODY = {
    1: ("complaint",),
    2: ("complaint", "complaint", "niggle"),
    3: ("praise", "niggle", "niggle", "complaint"),
    4: ("praise", "praise", "niggle"),
    5: ("praise",),
}


@dataclass(frozen=True)
class Writer:
    rng: Random
    category: str
    thing: str

    def review(self, stars: int, sentences: int, *, hype: float = 0.04) -> str:
        """`hype` is the share of sentences that gush or rant with no detail. Honest people write a few."""
        return self.worded(self.draft(stars, sentences, hype=hype))

    def remark(self, stars: int) -> str:
        """A few words, which strangers often happen to share."""
        return _capital(_choose(self._expand(f"brief_{_mood(stars)}"), self.rng))

    def draft(self, stars: int, sentences: int, *, hype: float) -> list[str]:
        """A title, which may be empty, and then sentences, with their wording left open."""
        rng, rules = self.rng, []
        for place in range(sentences):
            if stars != 3 and rng.random() < hype:
                rules.append("puff" if stars > 3 else "smear")
            elif place < sentences // 2 and rng.random() < 0.7 / (place + 1):
                rules.append("context")
            elif stars != 3 and 1 < place == sentences - 1 and rng.random() < 0.5:
                rules.append(f"close_{_mood(stars)}")
            else:
                rules.append(rng.choice(_BODY[stars]))
        title = self._expand(f"title_{_mood(stars)}") if rng.random() < 0.8 else ""
        unused = {rule: rng.sample(RULES[rule], len(RULES[rule])) for rule in dict.fromkeys(rules)}
        lines = [unused[rule].pop() for rule in rules if unused[rule]]
        return [title, *(self._filled(line) + ("!" if rng.random() < 0.05 + hype / 2 else ".") for line in lines)]

    def worded(self, draft: list[str]) -> str:
        title, *sentences = (_capital(_choose(line, self.rng)) for line in draft)
        return f"{title}\n{' '.join(sentences)}".strip()

    def reworded(self, draft: list[str], *, drift: float) -> str:
        """The draft as a hired hand disguises it: each choice of words and each sentence may change by `drift`."""
        rng = self.rng

        def swap(match: re.Match[str]) -> str:
            return match[0] if rng.random() < drift else match[1].split("|")[0]

        title, *sentences = (_WORDINGS.sub(swap, line) for line in draft)
        if rng.random() < drift:
            sentences.pop(rng.randrange(len(sentences)))
        if rng.random() < drift:
            rng.shuffle(sentences)
        if rng.random() < drift:
            sentences.append(self._expand("close_praise") + ".")
        return self.worded([title, *sentences])

    def _expand(self, rule: str) -> str:
        if rule == "thing":
            return self.thing
        return self._filled(self.rng.choice(RULES.get(rule) or _TOPICS[self.category][rule]))

    def _filled(self, line: str) -> str:
        return _RULE.sub(lambda match: self._expand(match[1]), line) if "<" in line else line


def _mood(stars: int) -> str:
    return "praise" if stars > 3 else "mixed" if stars == 3 else "complaint"


def _choose(line: str, rng: Random) -> str:
    return _ARTICLE.sub("an", _WORDINGS.sub(lambda match: rng.choice(match[1].split("|")), line))


def _capital(line: str) -> str:
    return line[:1].upper() + line[1:]
