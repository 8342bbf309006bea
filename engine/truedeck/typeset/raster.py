"""SVG as PNG or PDF."""

from typing import Literal

from truedeck.text.runs import quoted


def convert(svg: str, format: Literal["png", "pdf"], scale: float = 1) -> bytes:
    """At `scale` pixels to each unit of the frame."""
    import typst

    # An SVG unit is 3/4 of a point.
    source = f'#set page(width: auto, height: auto, margin: 0pt)\n#image(bytes({quoted(svg)}), format: "svg")'
    made = typst.Compiler(ignore_system_fonts=True).compile(
        source.encode(), format=format, ppi=96 * scale, timestamp=0
    )
    assert isinstance(made, bytes)
    return made
