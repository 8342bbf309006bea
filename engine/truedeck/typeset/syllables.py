"""Keeps the words of Indic scripts whole when they are copied from a PDF.

Typst gives each syllable its true text. But poppler takes a syllable to end at its last glyph, which is often
a vowel sign far from the edge, and so copies स्कूल as "स्कू ल". Such a syllable gets one more glyph, unpainted
and too narrow for pdfium to notice, at its edge.
"""

import re
import zlib

INDIC = re.compile("[\u0900-\u0dff]")
_STRING = rb"(?:\((?:\\.|[^\\)])*\)|<[0-9A-F]*>)"
_SYLLABLE = re.compile(
    rb"(?P<drawn>/ActualText<FEFF0[9A-D][0-9A-F]+>>>BDC 0 Tr(?:" + _STRING + rb"|[^(<])*?T[Jj])\nEMC"
    rb"(?=(?:/Span<<\S+BDC)? 0 Tr/\w+ [\d.]+ Tf (?P<next>[-\d. ]+Tm)|)",
    re.DOTALL,
)
_LEAST_SHIFT = 30
"""In thousandths of an em. A sign that moved less opens no gap."""
_STREAM = re.compile(rb"\n(\d+) 0 obj\n<</Length (\d+)/Filter/FlateDecode>>\nstream\n")
_TRAILER = re.compile(rb"trailer\n<<(.*)>>\nstartxref\n(\d+)\n%%EOF", re.DOTALL)


def with_syllable_edges(pdf: bytes, source: str) -> bytes:
    """`pdf` is as Typst wrote it from `source`. A PDF library would take seconds to rewrite its tags."""
    if not INDIC.search(source):
        return pdf
    pages = set(re.findall(rb"/Contents (\d+) 0 R>>\nendobj", pdf))
    changed = {}
    for stream in _STREAM.finditer(pdf):
        if stream[1] in pages:
            content = zlib.decompress(pdf[stream.end() : stream.end() + int(stream[2])])
            if (mended := _SYLLABLE.sub(_with_edge, content)) != content:
                changed[stream[1]] = zlib.compress(mended)
    return _updated(pdf, changed) if changed else pdf


def _with_edge(syllable: re.Match[bytes]) -> bytes:
    drawn = syllable["drawn"]
    placings = re.sub(_STRING, b" ", drawn, flags=re.DOTALL).split(b"Tm")[1:]
    shift = sum(map(float, re.findall(rb"-?[\d.]+", placings[-1])))
    if len(placings) == 1 and abs(shift) < _LEAST_SHIFT:
        return syllable[0]
    # The last syllable of a word has no next one to mark its edge: undo the shift of its sign.
    edge = syllable["next"] or b"[%.1f]TJ" % -shift
    glyphs = re.findall(_STRING, drawn, re.DOTALL)[-1]
    return b"%s %s 3 Tr 0.01 Tz%sTj 0 Tr 100 Tz\nEMC" % (drawn, edge, glyphs)


def _updated(pdf: bytes, streams: dict[bytes, bytes]) -> bytes:
    """With these streams replaced, by an incremental update (ISO 32000-1, 7.5.6)."""
    trailer = _TRAILER.match(pdf, pdf.rindex(b"trailer\n"))
    assert trailer
    updated, table = bytearray(pdf + b"\n"), [b"xref\n0 1\n0000000000 65535 f \n"]
    for number, data in streams.items():
        table.append(b"%s 1\n%010d 00000 n \n" % (number, len(updated)))
        updated += b"%s 0 obj\n<</Length %d/Filter/FlateDecode>>\nstream\n" % (number, len(data))
        updated += data + b"\nendstream\nendobj\n"
    table.append(
        b"trailer\n<<%s/Prev %s>>\nstartxref\n%d\n%%%%EOF\n" % (trailer[1], trailer[2], len(updated))
    )
    return bytes(updated + b"".join(table))
