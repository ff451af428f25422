"""Ways of reaching someone that a text gives, however they are disguised, and what the words around them ask for.

Every pattern reaches a bounded distance from where it starts, which keeps the time linear.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from fraud.core.text.words import Text


class Kind(IntEnum):
    PHONE = 1
    EMAIL = 2
    LINK = 3
    HANDLE = 4


@dataclass(frozen=True)
class Contact:
    kind: Kind
    start: int  # in the text's `lower`
    end: int
    disguised: bool  # or shortened, or earning a commission: more trouble than a customer takes
    invited: bool  # the reader is asked to use it
    excused: bool  # it is given as the maker's, as help, or in the course of a story


LOOK_ALIKES = str.maketrans("аеорсухіјѕкмтвнԁɡοαειρτνκυχ", "aeopcyxijskmtbhdgoaeiptvkux")
_DIGITS = str.maketrans("零〇一二三四五六七八九壹贰叁肆伍陆柒捌玖幺", "001234567891234567891")
_NEAR = 60  # characters on each side that explain a contact; a third as many in Chinese
_MOST = 20  # contacts judged of each kind

_ENDING = re.compile(
    r"(?:\.(?:com|net|org|info|biz|co\.uk|cn|ru|io|xyz|ly|tk|example)"
    r"|\.(?:[a-z]{2}|shop|top|vip|club|site|store|online|app|link|bet|win)(?=/[a-z0-9+])"
    r"|(?P<hidden>(?:\. |[(\[{]\.[)\]}] ?|dot[)\]}]? ?|d0t ?|[点點。] ?)(?:c ?[o0] ?m|cn|xyz)|\.c0m|\.c o m"
    r"|(?:\. (?<= \. )|\[\.\]|dot[)\]}]? )(?:net|org|biz|ru|io)))(?![a-z0-9'-])(?:/[!-~]{0,200})?"
)
_NAME = re.compile(
    r"(?:[a-z0-9._-]{1,30}(?P<at>@| @ | ?[(\[]at[)\]] ?))?(?<![a-z0-9])[a-z0-9][a-z0-9.-]{0,40}[ (\[{]{0,2}$"
)
_ADDRESS = re.compile(r"(?:h[tx]{2}ps?://|www\.|watch\?v=)[!-~]{3,300}")
_YOUNG_SITE = re.compile(r"\.(?:shop|top|vip|club|site|store|online|bet|win|cc|co|me)(?![a-z0-9'-])")
_VEILED = re.compile(
    r"(?<![a-z0-9])(?:bit\.ly|tinyurl|adf\.ly|cutt\.ly|t\.me/|wa\.me/|linktr\.ee|discord\.gg|hxxp)"
    r"|[?&](?:aff|affiliate|invite|referral)=|/refer"
)
_DIGIT = r"(?:\d|zero|one|two|three|four|five|six|seven|eight|nine)"
_PHONE = re.compile(rf"{_DIGIT}(?:[ ().*_~-]{{0,3}}{_DIGIT}){{8,14}}(?!\d)")
_NOT_PHONE = re.compile(r"\d{4}[-.]\d\d?[-.]\d\d?(?!\d)|\d\d?[-.]\d\d?[-.]20\d\d|\d{1,3}(?:\.\d{3}){3}")
_DIALLED = re.compile(r"\b(?:call|text|ring|rang|dial|phone|tel|sms|contact)|\+$|电话|致电|联系|热线|手机|拨打")
_NUMBERED = re.compile(
    r"(?:order|model|serial|part|tracking|invoice|ref|reference|isbn|ean|sku|case|ticket|error|订单|单号|型号)"
    r"(?: number| no| id| code|号|编号)?(?: is| was|是)?\W{0,3}$"
)
_APP = re.compile(
    r"w ?h ?a ?t ?'?[s5] ?[a@4] ?p ?p?|watsapp?|t ?[e3] ?l ?[e3] ?g ?r ?[a@4] ?m|w ?e ?c ?h ?a ?t|weixin|viber|skype"
    r"|snapchat|instagram|kik|line id|tg|v ?x|wx|q ?q|v信|微\W{0,2}信|[薇威徽维胃]\W{0,2}[信芯]|[微薇][芯x]|扣扣|企鹅"
    r"|加\W?(?:v ?[x信]?|[微薇]\W{0,2}[信芯x]?|q ?q?)|\+v"
)
_ID = re.compile(
    r"(?P<link>(?: me| us| id| is| at| on| number|[号號群是我]|[^\w.,!?。]){0,6})"
    r"(?P<id>[a-z][a-z0-9_-]{4,24}|\d(?:[ ()-]{0,2}\d){5,14})"
)
_INVITATION = re.compile(
    r"\b(?:(?:add|contact|message|msg|text|call|dm|pm|e-?mail|mail|reach|follow|whatsapp|write to|join|find) (?:me|us)"
    r"|visit|click|join|sign up|register at|check (?:it |this )?out|(?:order|buy|shop|call|apply) (?:now|today|here)"
    r"|(?:my|our) (?:own |new )?(?:shop|store|site|website|channel|blog|page|group)|we (?:sell|offer|pay|supply)"
    r"|(?:use|promo|coupon) code|earn|casino|jackpot|bitcoin|crypto|forex|loans?|wholesale|replicas?|free gift)\b"
    r"|加我|请加|联系我|私聊|私信|咨询|详询|欢迎|访问|点击链接|点击领|登录|领取|领券|刷单|兼职|日结|日赚|返现|返利|代购|代理|批发"
    r"|博彩|彩票|娱乐城|贷款|借款|高仿|同款|低价|更便宜|优惠券|发票代开|代开"
)
_EXCUSE = re.compile(
    r"\b(?:support|customer (?:service|care)|helpline|warranty|manufacturer|maker|manuals?|instructions?|firmware"
    r"|drivers?|tutorial|how[ -]to|shows how|official|recall|spare|specs?|their|they|rang|called|phoned|e-?mailed"
    r"|contacted|bought|ordered|booked|seller|asked|scam|card in|leaflet)\b|youtu\.be/|amazon\.|booking\.|wikipedia\."
    r"|\b(?:assembl|install|set ?up|recipes|helpful|the \w{2,15} (?:web)?site)|youtube\.com/watch"
    r"|客服|售后|官网|官方|说明书|教程|驱动|投诉|打了|卡片"
)


def unmasked(text: Text) -> str:
    """The lower-cased text, place for place, with look-alike letters and Chinese digits in ASCII."""
    return text.lower if text.lower.isascii() else text.lower.translate(LOOK_ALIKES | _DIGITS)


def find_contacts(text: Text) -> list[Contact]:
    plain, near = unmasked(text), _NEAR // 3 if text.han else _NEAR
    contacts: list[Contact] = []
    for finder in (_links, _handles, _phones):
        for _, (kind, start, end, hidden) in zip(range(_MOST), finder(plain), strict=False):
            if any(start < other.end and other.start < end for other in contacts):
                continue
            before, written, after = plain[max(0, start - near) : start], plain[start:end], plain[end : end + near]
            respelled = written != text.lower[start:end] and (kind != Kind.PHONE or written.isdigit())
            contacts.append(
                Contact(
                    kind,
                    start,
                    end,
                    disguised=hidden or respelled or bool(_VEILED.search(written)),
                    invited=bool(_INVITATION.search(f"{before}{written if kind == Kind.HANDLE else '|'}{after}")),
                    excused=bool(_EXCUSE.search(before + written + after)),
                )
            )
    return contacts


Found = Iterator[tuple[Kind, int, int, bool]]  # with its start, its end and whether it was hidden


def _links(plain: str) -> Found:
    for address in _ADDRESS.finditer(plain):
        yield Kind.LINK, *address.span(), False
    for ending in _ENDING.finditer(plain):
        if name := _NAME.search(plain, max(0, ending.start() - 50), ending.start()):
            # "…fine. Com…" is a sentence break in Portuguese; an address has a space on both sides of its dot.
            if ending[0].startswith(". ") and not name[0].endswith(" ") and "/" not in ending[0]:
                continue
            hidden = bool(ending["hidden"]) or name["at"] not in (None, "@")
            yield Kind.EMAIL if name["at"] else Kind.LINK, name.start(), ending.end(), hidden
    # These endings are also words, which follow a full stop when a space is missed.
    for ending in _YOUNG_SITE.finditer(plain):
        name = _NAME.search(plain, max(0, ending.start() - 50), ending.start())
        if name and re.search(r"[a-z][\d-]|[a-z]{11}", name[0]):
            yield Kind.LINK, name.start(), ending.end(), False


def _handles(plain: str) -> Found:
    for app in _APP.finditer(plain):
        start = app.start()
        inside_word = app[0][0].isascii() and plain[start - 1 : start].encode().isalnum()
        if inside_word or not (named := _ID.match(plain, app.end())):
            continue
        lead = plain[max(0, start - 2) : start]
        name, link, chinese = named["id"], named["link"], not (lead + app[0]).isascii()
        # "VX2450" and "TG-585v7" are model numbers, and "WhatsApp calls" names nobody.
        introduced = chinese or ":" in link or "@" in link or (len(name) > 8 and link)
        if app[0] in ("vx", "wx", "tg", "+v") and not introduced:
            continue
        if "@" in link or re.search(r"\d\d|_", name) or (chinese and (":" in link or "加" in lead + app[0])):
            yield Kind.HANDLE, start, named.end(), False


def _phones(plain: str) -> Found:
    for number in _PHONE.finditer(plain):
        before = plain[max(0, number.start() - 30) : number.start()]
        if _NOT_PHONE.match(number[0]) or _NUMBERED.search(before) or before[-1:].isdigit():
            continue
        spelled = len(re.findall(r"zero|one|two|three|four|five|six|seven|eight|nine", number[0])) > 2
        # A bare run of digits may be sizes or a part number.
        if _DIALLED.search(before) or re.fullmatch(r"1[3-9]\d{9}|0\d{2,4} ?\d{3,4} ?\d{3,4}", number[0]):
            yield Kind.PHONE, *number.span(), spelled
