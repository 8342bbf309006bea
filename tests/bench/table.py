"""The rows that the benchmark prints."""

from typing import NamedTuple

HEADER = "| What | truedeck | Marp | Ratio | Goal | Met |\n|---|--:|--:|--:|--:|---|"
_DIGITS = {"s": 2, "ms": 0, "MB": 0, "×": 1}


class Row(NamedTuple):
    """Lower is better. The goal is either `at_most` in its unit, or a `ratio` to Marp."""

    what: str
    ours: float
    unit: str
    marp: float | None = None
    at_most: float | None = None
    ratio: float | None = None

    def __str__(self) -> str:
        ratio = self.marp / self.ours if self.marp and self.ours else None
        goal, met = "", None
        if self.at_most:
            goal, met = f"≤ {self.at_most:g} {self.unit}", self.ours <= self.at_most
        elif self.ratio:
            goal, met = f"≥ {self.ratio:g} ×", None if ratio is None else ratio >= self.ratio
        verdict = {None: "", True: "yes", False: "**no**"}[met]
        cells = (
            self.what,
            _shown(self.ours, self.unit),
            _shown(self.marp, self.unit),
            _shown(ratio, "×"),
            goal,
            verdict,
        )
        return f"| {' | '.join(cells)} |"


def _shown(amount: float | None, unit: str) -> str:
    if amount is None:
        return ""
    digits = (
        2 if abs(amount) < 10 and unit == "MB" else 3 if abs(amount) < 1 and unit == "s" else _DIGITS[unit]
    )
    return f"{amount:,.{digits}f} {unit}"
