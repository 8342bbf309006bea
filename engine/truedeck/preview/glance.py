"""The visible slides, run and set ahead of the rest. The whole run that follows replaces them."""

import json
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace

from truedeck import compute
from truedeck.compute.recording import muted
from truedeck.compute.scope import Scope, inside
from truedeck.compute.seeding import seeded_slide
from truedeck.deck.lecture import Lecture
from truedeck.deck.model import Deck
from truedeck.deck.resolve import resolve_slides
from truedeck.export.slideshow import slideshow_data
from truedeck.press import Press, look_of
from truedeck.preview.messages import FirstLook
from truedeck.problems import Problem
from truedeck.project import Project
from truedeck.typeset.typeset_deck import TypesetDeck

# The browser has the cores to itself for one refresh of the display.
_PAINT_SECONDS = 0.016


class Glance:
    """`shown` is the deck that the browser has, whose frame numbers and look are taken over."""

    def __init__(self, shown: Deck, press: Press, project: Project) -> None:
        self._shown, self._press = shown, press
        self._look = look_of(shown.theme)
        self._store = compute.open_store(project.cache_dir)

    def prepare(self) -> None:
        """Opens the cache before the save, not after it."""
        self._store.get("")

    def take(
        self,
        project: Project,
        visible: tuple[str, ...],
        report: Callable[[compute.Event], None],
        send: Callable[[FirstLook], None],
    ) -> None:
        """Loads the lecture for itself, since a slide that runs out of turn may draw from a shared generator."""
        # Whatever is wrong, the whole run reports.
        with closing(self._store), suppress(Exception, SystemExit):
            if not (slides := self._slides(visible)):
                return
            with inside(Scope(self._store, [project.folder, project.root], report)), project.entered():
                if data := self._set(project.load().lecture, slides):
                    send(FirstLook(data))
                    time.sleep(_PAINT_SECONDS)

    def _slides(self, visible: tuple[str, ...]) -> list[str]:
        """With those that are laid out together with them."""
        views = [frame.view for frame in self._shown.frames if frame.id in visible]
        holds = {view.hold for view in views} - {None}
        views += [frame.view for frame in self._shown.frames if frame.view.hold in holds]
        return [view.slide for view in views]

    def _set(self, lecture: Lecture, slides: list[str]) -> bytes | None:
        numbers = {frame.id: frame.number for frame in self._shown.frames}
        frames = resolve_slides(lecture, slides, numbers, seeded_slide)
        if not frames or lecture.theme.anchored() != self._shown.theme:
            return None
        problems: list[Problem] = []
        with muted():
            typeset = self._press.typeset(replace(self._shown, frames=frames), problems, look=self._look)
            return None if problems else as_json(typeset)


def as_json(typeset: TypesetDeck) -> bytes:
    return json.dumps(slideshow_data(typeset), separators=(",", ":")).encode()
