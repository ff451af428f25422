"""What makes a review of little use to a shopper. None of it is evidence of fraud."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from fraud.core.arrays import Measurements
from fraud.core.text.detector import Detector
from fraud.core.text.words import Text, stem, word_set

ENOUGH_WORDS = 12  # to tell padding or a change of subject
COMMON = word_set(
    "a about after all also an and any are as at be been but by can do for from had has have he her his i if in is it "
    "its just me my no not of on one or our out she so than that the their them then there they this to too up very "
    "was we were what when which will with would you your"
)
# What people say about anything that they have bought, used or stayed in.
SHOP_TALK = frozenset(
    map(
        stem,
        "actor album author book character enjoy film gift movie novel plot read series song story toy "
        "arrive bargain battery box brand break broke build built buy bought cheap colour color comfortable cost "
        "deliver delivery design disappoint durable easy expect expensive feel fit flavour flavor food heavy install "
        "item last light material model money order own pack package paid pay perform plastic price product purchase "
        "quality recommend refund reliable replace return room seller service ship size smell soft solid sound staff "
        "stay sturdy taste use useful value version wash wear weight work worth".split(),
    )
) | word_set("买 购 用 价 质 货 装 穿 味 店 服 务 快 递 包 退 吃 菜 房 款 品")


def read(texts: Sequence[Text]) -> Measurements:
    repeated, shop_talk = np.array([_read(text) for text in texts]).T
    return {"repeated_share": repeated, "shop_talk": shop_talk}


def _read(text: Text) -> tuple[float, float]:
    if text.length < ENOUGH_WORDS:
        return np.nan, np.nan
    stems = text.stems
    readable = 2 * text.han > len(stems) or sum(word in COMMON for word in text.words) >= len(stems) / 4
    shop_talk = len(SHOP_TALK.intersection(stems)) if readable else np.nan
    return 1 - len(set(pairwise(stems))) / (len(stems) - 1), shop_talk


def mentions(review: str, product: str) -> bool:
    """Whether the review has any telling word of the product's name or description."""
    telling = [stem(word) for word in Text(product).words if word not in COMMON]
    return not set(telling).isdisjoint(Text(review).stems)


DETECTOR = Detector(("repeated_share", "shop_talk"), read)
