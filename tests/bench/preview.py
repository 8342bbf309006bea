"""From saving a file to the browser's next paint of the changed frame."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from tests.bench import decks
from tests.bench.builds import GOAL_SLIDES, LARGE, chromium
from tests.bench.table import Row
from tests.bench.timing import sampled_memory
from tests.serving import PATIENCE_SECONDS, serving, wait_until

_WATCH = """(words) => {
  window.painted = new Promise((resolve) => new MutationObserver((_, observer) => {
    if (!truedeck.stage.textContent.includes(words)) return;
    observer.disconnect();
    requestAnimationFrame(() => resolve(Date.now()));
  }).observe(truedeck.stage, { subtree: true, childList: true, characterData: true }));
}"""
_IN_TIME = """(seconds) => Promise.race([painted, new Promise((_, reject) =>
  setTimeout(reject, seconds * 1000, new Error("the edit was never shown")))])"""


def measure(scratch: Path, sizes: Sequence[int], repeats: int) -> Iterator[Row]:
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium()) as browser:
        for slides in sizes:
            deck = decks.lecture_in(scratch, slides)
            with browser.new_page() as page:
                yield from _rows(page, deck, slides, 1 if slides >= LARGE else 2 * repeats + 1)


def _rows(page: Page, deck: Path, slides: int, times: int) -> Iterator[Row]:
    log, number = deck.parent.parent / "serve.log", decks.edited_slide(slides)
    name, has_goals = f"{slides:,} slides", slides == GOAL_SLIDES

    def builds() -> int:
        return log.read_text(encoding="utf-8").count("Built")

    def save(case: str, turn: int) -> tuple[float, float]:
        before = builds()
        words = f"after edit {turn}" if case == "text" else _sentence(turn)
        page.evaluate(_WATCH, words)
        saved = (decks.edit_text if case == "text" else decks.edit_input)(deck, number, turn)
        painted = page.evaluate(_IN_TIME, PATIENCE_SECONDS)
        wait_until(lambda: builds() > before)
        whole = time.time() - saved
        page.wait_for_timeout(500)
        return painted - saved * 1000, whole

    with serving(deck, log) as served:
        wait_until(builds)
        page.goto(f"{served.url}#head-{number}")
        page.wait_for_function("(id) => window.truedeck?.current() === id", arg=f"head-{number}")
        page.wait_for_timeout(1000)
        with sampled_memory(served.process.pid) as samples:
            page.wait_for_timeout(250)
        for case, goal in (("text", 40), ("input", 200)):
            first, whole = zip(*(save(case, 100 + turn) for turn in range(times)), strict=True)
            yield Row(
                f"{name}: save to browser, {case}", median(first), "ms", at_most=goal if has_goals else None
            )
            yield Row(f"{name}: save to all frames built, {case}", median(whole), "s")
        with sampled_memory(served.process.pid) as later:
            page.wait_for_timeout(250)
    yield Row(f"{name}: preview's memory", max(*samples, *later), "MB", at_most=400 if has_goals else None)


def _sentence(turn: int) -> str:
    """What the slide has to say after this input edit, worked out apart from the preview."""
    model: dict = {}
    exec(decks.MODEL, model)
    return f"The largest weight is {model['attention'](decks.seed_of(turn), 6).max():.4f}."
