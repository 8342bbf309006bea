"""The files of player/, made ready to stand inside one page."""

import re
from base64 import b64encode
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import jinja2

PLAYER = Path(__file__).parent / "player"

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|function|async function) (\w+))", re.MULTILINE)
_COMMENT = re.compile(r"^ */\*.*?\*/\n", re.MULTILINE | re.DOTALL)


@cache
def page_template() -> jinja2.Template:
    return jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined).from_string(
        _read("page.html")
    )


@cache
def player_css() -> str:
    return "".join(_read(name) for name in _names("*.css"))


@cache
def player_font(name: str) -> str:
    """For notes and buttons, which the browser sets: a lecture hall's computer may lack these fonts."""
    return "data:font/woff;base64," + b64encode((PLAYER / "fonts" / f"{name}.woff").read_bytes()).decode()


@cache
def player_js() -> str:
    """The modules as one script, each in a scope of its own and after those that it imports.

    So a module imports by name without renaming, and exports only functions and constants, under names
    that no other module exports.
    """
    sources = {name: _read(name) for name in _names("*.js")}
    order = TopologicalSorter({name: _IMPORT.findall(source) for name, source in sources.items()})
    return (
        '(() => {\n"use strict";\n'
        + "".join(_scoped(sources[name]) for name in order.static_order())
        + "})();"
    )


def _scoped(source: str) -> str:
    names = ", ".join(name for _, name in _EXPORT.findall(source))
    body = _EXPORT.sub(r"\1", _IMPORT.sub("", _COMMENT.sub("", source)))
    return f"const {{ {names} }} = (() => {{\n{body}return {{ {names} }};\n}})();\n"


def _names(pattern: str) -> list[str]:
    return sorted(file.name for file in PLAYER.glob(pattern))


def _read(name: str) -> str:
    return (PLAYER / name).read_text(encoding="utf-8")
