"""`@computed`: seeded functions whose results are kept for as long as they are right."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from truedeck.compute.calls import computed
    from truedeck.compute.inputs import Inputs
    from truedeck.compute.libraries import engine_version
    from truedeck.compute.parallel import together
    from truedeck.compute.scope import Event, Session, session
    from truedeck.compute.store import Store, clean, open_store

__all__ = [
    "Event",
    "Inputs",
    "Session",
    "Store",
    "clean",
    "computed",
    "engine_version",
    "open_store",
    "session",
    "together",
]

# Names load on first use: a build with nothing changed needs only the store and `Inputs`.
_HOMES = {
    "Event": "scope",
    "Inputs": "inputs",
    "Session": "scope",
    "Store": "store",
    "clean": "store",
    "computed": "calls",
    "engine_version": "libraries",
    "open_store": "store",
    "session": "scope",
    "together": "parallel",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
