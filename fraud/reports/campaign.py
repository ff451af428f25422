"""A campaign as three columns: what its accounts share, the accounts, and the products that they reviewed."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

MOST_ROWS = 13  # in a column; the last then stands for all the rest
WIDTH, NODE_WIDTH, NODE_HEIGHT, ROW, TOP = 760, 190, 26, 34, 28
LINKS = ("device", "network", "address")


@dataclass(frozen=True)
class Node:
    key: Hashable
    kind: str
    label: str


def draw_campaign(reviews: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Each review has author, author_name, product, product_name and the LINKS."""
    names = {review["author"]: review["author_name"] for review in reviews}
    products: dict[Node, set[int]] = defaultdict(set)
    for review in reviews:
        products[Node(review["product"], "product", review["product_name"])].add(review["author"])
    links, products = _folded(_shared(reviews), "link"), _folded(products, "product")
    accounts = _folded(_bundled(names, links | products), "account")
    columns = [column for column in (links, accounts, products) if column]
    height = TOP + ROW * max(map(len, columns), default=0)
    places = {
        node: (n * (WIDTH - NODE_WIDTH) // (len(columns) - 1), TOP + int((row + 0.5) * (height - TOP) / len(column)))
        for n, column in enumerate(columns)
        for row, node in enumerate(column)
    }
    edges = [
        _edge(*sorted([places[account], places[other]]), kind=other.kind, accounts=len(inside & touching))
        for account, inside in accounts.items()
        for other, touching in (links | products).items()
        if inside & touching
    ]
    titles = ["What they share", "Accounts", "Products"][3 - len(columns) :]
    return {
        "width": WIDTH,
        "height": height,
        "node_width": NODE_WIDTH,
        "node_height": NODE_HEIGHT,
        "titles": [(places[next(iter(column))][0], title) for column, title in zip(columns, titles, strict=True)],
        "nodes": [{"node": node, "x": x, "y": y - NODE_HEIGHT // 2} for node, (x, y) in places.items()],
        "edges": edges,
        "accounts": len(names),
    }


def _shared(reviews: Sequence[Mapping[str, Any]]) -> dict[Node, set[int]]:
    """The devices, networks and addresses that two or more accounts used. They are numbered, and no hash is shown."""
    users = defaultdict(set)
    for review in reviews:
        for kind in LINKS:
            if review[kind]:
                users[kind, review[kind]].add(review["author"])
    shared, numbers = {}, Counter[str]()
    for (kind, value), authors in sorted(users.items(), key=lambda item: -len(item[1])):
        if len(authors) > 1:
            numbers[kind] += 1
            shared[Node(value, kind, f"{kind.title()} {numbers[kind]}: {len(authors):,} accounts")] = authors
    return shared


def _bundled(names: dict[int, str], others: dict[Node, set[int]]) -> dict[Node, set[int]]:
    """When there are too many accounts to name, those with the same connections become one node."""
    alike = defaultdict(set)
    for author in names:
        alike[tuple(author not in authors for authors in others.values())].add(author)
    bundles = [alike[connections] for connections in sorted(alike)]
    if len(names) <= MOST_ROWS:
        bundles = [{author} for bundle in bundles for author in sorted(bundle)]
    return {
        Node(min(bundle), "account", f"{len(bundle):,} accounts" if len(bundle) > 1 else names[min(bundle)]): bundle
        for bundle in bundles
    }


def _folded(column: dict[Node, set[int]], noun: str) -> dict[Node, set[int]]:
    if len(column) <= MOST_ROWS:
        return column
    largest = sorted(column, key=lambda node: -len(column[node]))[: MOST_ROWS - 1]
    rest = [authors for node, authors in column.items() if node not in largest]
    authors = set[int]().union(*rest)
    label = f"{len(authors if noun == 'account' else rest):,} other {noun}s"
    return {node: column[node] for node in column if node in largest} | {Node(None, noun, label): authors}


def _edge(start: tuple[int, int], end: tuple[int, int], *, kind: str, accounts: int) -> dict[str, Any]:
    (left, y1), (x2, y2) = start, end
    x1 = left + NODE_WIDTH
    middle = (x1 + x2) // 2
    return {"path": f"M{x1} {y1}C{middle} {y1} {middle} {y2} {x2} {y2}", "kind": kind, "width": accounts.bit_length()}
