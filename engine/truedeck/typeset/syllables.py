"""Keeps the words of Indic scripts whole when they are copied from a PDF.

Typst gives each syllable its true text, which falls short in two ways:

- A sign that the font raises or lowers starts a new run of text, and both runs claim the whole syllable, so
  सद्गुरु is copied as "सद्गुद्गुरु". Such runs are joined.
- Readers take a syllable to end at its last glyph, which is often a vowel sign far from the edge, and so copy
  स्कूल as "स्कू ल". Unpainted glyphs give such a syllable its true extent.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from truedeck.typeset.pdf_objects import TypstPdf, from_hex

INDIC = re.compile("[\u0900-\u0dff]")
_BYTE = rb"(?:\\[0-7]{3}|\\[^0-7]|[^\\])"
# Two bytes a glyph. Only the second can be a bracket, which is not always escaped.
_STRING = re.compile(rb"\((?:(?!\))%s{2})*\)|<[0-9A-F]*>" % _BYTE)
_PIECE = re.compile(
    rb"(?:/Span<</ActualText<FEFF(?P<text>\w+)>>>BDC)? 0 Tr/(?P<font>\w+) (?P<size>[\d.]+) Tf "
    rb"1 0 0 -1 (?P<x>\S+) (?P<y>\S+) Tm(?P<shown>(?:%s|[-\d. \[\]])+T[Jj])(?:\nEMC)?" % _STRING.pattern
)
_RUN = re.compile(rb"q (?P<matrix>[-\d. ]+) cm[^\n]*\nBT(?P<pieces>.*?)\nET\nQ", re.DOTALL)
_ESCAPED = dict(zip(b"nrtbf", b"\n\r\t\b\f", strict=True))
_LEAST_SHIFT = 30
"""In thousandths of an em. A sign that moved less opens no gap."""


class _Stroke(NamedTuple):
    """One operator that shows glyphs, and where it starts."""

    x: float
    y: float
    shown: bytes

    @property
    def start(self) -> bytes:
        return b"1 0 0 -1 %.4f %.4f Tm" % (self.x, self.y)

    @property
    def shift(self) -> float:
        """How far its last glyph has moved left."""
        return sum(map(float, re.findall(rb"-?[\d.]+", _STRING.sub(b" ", self.shown))))


@dataclass
class _Piece:
    """Glyphs that speak for themselves, or whose text is `spelled` out for them together."""

    font: bytes
    size: float
    strokes: list[_Stroke]
    syllables: list[tuple[str, int]]
    """The text and first glyph of each."""
    spelled: bool

    def goes_on_in(self, other: "_Piece") -> bool:
        """The same syllable said twice would begin with the same glyph twice."""
        (text, glyph), (next_text, next_glyph) = self.syllables[-1], other.syllables[0]
        return (self.font, self.size, text) == (other.font, other.size, next_text) and glyph != next_glyph


def with_whole_syllables(data: bytes, source: str) -> bytes:
    """`data` is the PDF as Typst wrote it from `source`."""
    if not INDIC.search(source):
        return data
    pdf = TypstPdf(data)

    @cache
    def indic_glyphs(font: int) -> dict[int, str]:
        texts = pdf.glyph_texts(font)
        return texts if INDIC.search("".join(texts.values())) else {}

    changed = {}
    for content, fonts in pdf.pages():
        if indic := {name: texts for name, font in fonts.items() if (texts := indic_glyphs(font))}:
            changed[content] = _mended(pdf.stream(content), indic)
    return pdf.with_streams(changed) if changed else data


def _mended(content: bytes, fonts: Mapping[bytes, Mapping[int, str]]) -> bytes:
    rewritten: list[tuple[re.Match[bytes], list[_Piece]]] = []
    host: list[_Piece] = []
    matrix = b""
    for run in _RUN.finditer(content):
        pieces = _pieces(run["pieces"], fonts)
        if host and pieces and host[-1].goes_on_in(pieces[0]):
            _join(host, pieces, _offset(matrix, run["matrix"]))
            rewritten.append((run, []))
            continue
        host, matrix = pieces, run["matrix"]
        if pieces:
            rewritten.append((run, pieces))
    parts, at = [], 0
    for run, pieces in rewritten:
        parts += [content[at : run.start("pieces")], *_written(pieces)]
        at = run.end("pieces")
    return b"".join([*parts, content[at:]])


def _pieces(run: bytes, fonts: Mapping[bytes, Mapping[int, str]]) -> list[_Piece]:
    """Empty for a run that is not plain text in an Indic font."""
    pieces, at = [], 0
    while (found := _PIECE.match(run, at)) and (texts := fonts.get(found["font"])):
        glyphs = _glyphs(found["shown"])
        pieces.append(
            _Piece(
                found["font"],
                float(found["size"]),
                [_Stroke(float(found["x"]), float(found["y"]), found["shown"])],
                [(from_hex(found["text"]), glyphs[0])]
                if found["text"]
                else [(texts.get(glyph, ""), glyph) for glyph in glyphs],
                spelled=bool(found["text"]),
            )
        )
        at = found.end()
    return pieces if at == len(run) else []


def _glyphs(shown: bytes) -> list[int]:
    codes = b"".join(
        bytes.fromhex(string[1:-1].decode())
        if string.startswith(b"<")
        else bytes(map(_code, re.findall(_BYTE, string[1:-1])))
        for string in _STRING.findall(shown)
    )
    return [int.from_bytes(codes[at : at + 2]) for at in range(0, len(codes), 2)]


def _code(byte: bytes) -> int:
    if byte[1:].isdigit():
        return int(byte[1:], 8)
    return _ESCAPED.get(byte[1], byte[1]) if byte[1:] else byte[0]


def _offset(matrix: bytes, other: bytes) -> tuple[float, float]:
    """Where the origin of `other` lies in the space of `matrix`, which may be scaled or turned."""
    a, b, c, d, left, top = map(float, matrix.split())
    *_, x, y = map(float, other.split())
    x, y, area = x - left, y - top, a * d - b * c
    return (d * x - c * y) / area, (a * y - b * x) / area


def _join(host: list[_Piece], pieces: list[_Piece], offset: tuple[float, float]) -> None:
    for piece in pieces:
        piece.strokes = [_Stroke(x + offset[0], y + offset[1], shown) for x, y, shown in piece.strokes]
    host[-1].strokes += pieces[0].strokes
    host[-1].syllables += pieces[0].syllables[1:]
    host[-1].spelled = True
    host += pieces[1:]


def _written(pieces: list[_Piece]) -> Iterator[bytes]:
    for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
        drawn = b"".join(b" " + each.start + each.shown for each in piece.strokes)
        if piece.spelled and (len(piece.strokes) > 1 or abs(piece.strokes[0].shift) >= _LEAST_SHIFT):
            drawn = _lead(piece) + drawn + _edge(piece, following)
        drawn = b" 0 Tr/%s %g Tf%s" % (piece.font, piece.size, drawn)
        if piece.spelled:
            text = "".join(text for text, _ in piece.syllables).encode("utf-16-be").hex().encode()
            drawn = b"/Span<</ActualText<FEFF%s>>>BDC%s\nEMC" % (text, drawn)
        yield drawn


def _lead(piece: _Piece) -> bytes:
    """pdfium measures a piece by its first stroke: all its glyphs, unshifted and unpainted."""
    glyphs = b"".join(string for each in piece.strokes for string in _STRING.findall(each.shown))
    return b" %s 3 Tr[%s]TJ 0 Tr" % (piece.strokes[0].start, glyphs)


def _edge(piece: _Piece, following: _Piece | None) -> bytes:
    """poppler ends a piece at its last glyph: one at its edge, unpainted and too narrow for pdfium to notice."""
    last = piece.strokes[-1]
    # The last syllable of a word has no next one to mark its edge: undo the shift of its sign.
    edge = following.strokes[0].start if following else b"[%.1f]TJ" % -last.shift
    # Twice, or pdfium would drop a space of the same number in its own font as a repeat.
    glyph = b"<%s>Tj" % (b"%04X" % _glyphs(last.shown)[-1] * 2)
    # pdfium sorts a line's strokes by their start, so a sign could pass the next letter. A glyph off the line ends that.
    fence = b" 3 Tz %g Ts%s 0 Ts" % (0.6 * piece.size, glyph) if len(piece.strokes) > 1 else b""
    return b" %s 3 Tr%s 0.01 Tz%s 0 Tr 100 Tz" % (edge, fence, glyph)
