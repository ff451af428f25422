"""The optional `deep` extra. Asking about it imports nothing, so a web process may."""

from importlib.util import find_spec

HOW_TO_INSTALL = "This needs the deep extra. In Candor's folder, run: .venv/bin/pip install '.[deep]'"


class DeepMissing(Exception):
    def __init__(self) -> None:
        super().__init__(HOW_TO_INSTALL)


def has_deep() -> bool:
    return all(map(find_spec, ("torch", "transformers")))


def require_deep() -> None:
    if not has_deep():
        raise DeepMissing
