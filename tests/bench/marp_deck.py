"""What a careful user of Marp would write: compute the values, and redraw only the figures that changed."""

import hashlib
from pathlib import Path

from deck import SLIDES
from model import WORDS, attention


def draw(weights, file):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 4))
    axes = figure.subplots()
    if weights.ndim == 2:
        axes.pcolormesh(weights, cmap="Blues")
        middles = [at + 0.5 for at in range(6)]
        axes.set_xticks(middles, WORDS[:6])
        axes.set_yticks(middles, WORDS[:6])
        for row in range(6):
            for column in range(6):
                axes.text(column + 0.5, row + 0.5, f"{weights[row, column]:.2f}", ha="center", va="center")
    else:
        axes.bar_label(axes.barh(WORDS, weights), fmt="%.2f")
    figure.savefig(file)


Path("figures").mkdir(exist_ok=True)
pages = []
for title, (seed, size) in SLIDES:
    weights = attention(seed, size) if size == 6 else attention(seed, size)[0]
    file = Path("figures", f"{hashlib.sha256(weights.tobytes()).hexdigest()[:16]}.svg")
    if not file.exists():
        draw(weights, file)
    pages.append(
        f"## {title}\n\n![h:400]({file.as_posix()})\n\nThe largest weight is {weights.max():.4f}.\n\n"
        f"<!-- Does one key take it all? No, at most {weights.max():.2f}. Point at it. -->\n"
    )
Path("slides.md").write_text("\n---\n\n".join(pages), encoding="utf-8")
