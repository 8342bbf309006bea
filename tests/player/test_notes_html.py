from xml.etree import ElementTree

from truedeck.export.html import prose_html
from truedeck.text.markdown import parse
from truedeck.theme import Theme
from truedeck.typeset.mathml import mathml


def html(markdown):
    return prose_html(parse(markdown), {}, Theme())


def test_lists_nest_and_keep_their_numbers():
    assert html("- a\n  - b\n- c\n\n3. d\n4. e\n\nf") == (
        '<ul><li>a<ul><li>b</li></ul></li><li>c</li></ul><ol><li value="3">d</li><li value="4">e</li></ol><p>f</p>'
    )


def test_styles_and_links_keep_words_as_text():
    assert html('**a** *<b>* `&` [c](encoder) [d](https://example.org/?"e)') == (
        '<p><strong>a</strong> <em>&lt;b&gt;</em> <code>&amp;</code> <span style="color:#1c5bcb">c</span> '
        '<a href="https://example.org/?%22e">d</a></p>'
    )


def test_each_equation_of_a_batch_gets_its_own_mathml():
    wanted = [("a/b", False), ('"</section><img>"', False), ("sqrt(2)", True), ("overline(x)", False)]
    fraction, text, root, mean = map(ElementTree.fromstring, mathml(wanted).values())
    assert (fraction[0].tag, root[0].tag, root.get("display")) == ("mfrac", "msqrt", "block")
    assert "".join(text.itertext()) == "</section><img>"
    assert mean[0].get("class") == "overline"


def test_maths_that_mathml_cannot_carry_is_shown_as_its_source():
    lossy, sound = ("x < #rect[y]", False), ("z^3", False)
    found = mathml([lossy, sound])
    assert found[lossy] == "<code>x &lt; #rect[y]</code>"
    assert "<msup>" in found[sound]
