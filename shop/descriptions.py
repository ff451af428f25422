"""A product's description is plain text, or HTML from another shop's export."""

import re
from html import unescape

import nh3
from django.utils.html import linebreaks
from django.utils.safestring import SafeString, mark_safe

BLOCKS = set("p br div ul ol li dl dt dd h2 h3 h4 h5 h6 blockquote table thead tbody tr th td".split())
INLINE = set("a b strong i em u sub sup".split())

# Text such as "<5 kg" or "size <b> only" has no closing tag, so it stays text.
_HTML = re.compile(r"</[a-z][a-z0-9]*\s*>|<(?:p|br|hr|li)\s*/?>|<img\s", re.IGNORECASE)
_BLOCK = re.compile(rf"</?(?:{'|'.join(sorted(BLOCKS))})>")


def description_html(description: str) -> SafeString:
    if not _HTML.search(description):
        return mark_safe(linebreaks(description, autoescape=True))
    html = nh3.clean(
        re.sub(r"(?i)<(/?)h1\b", r"<\1h2", description),  # the product's name is the page's only h1
        tags=BLOCKS | INLINE,
        attributes={"a": {"href"}, "*": set()},
        url_schemes={"http", "https", "mailto"},
        link_rel="nofollow noopener noreferrer",
    )
    # Some shops export inline tags with blank lines between paragraphs.
    return mark_safe(html if _BLOCK.search(html) else linebreaks(html))


def description_text(description: str) -> str:
    """The words alone, on one line and not escaped."""
    spaced = _BLOCK.sub(" ", description_html(description))
    return " ".join(unescape(nh3.clean(spaced, tags=set())).split())
