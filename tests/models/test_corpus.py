import pytest

from truedeck.models import corpus


@pytest.mark.parametrize(
    ("english", "hindi", "tags", "topic"),
    [
        ("Raghav goes to school in Delhi.", "राघव दिल्ली में स्कूल जाता है", "PE OT OT OT OT PL", "EDUCATION"),
        ("Priya comes to Pune by bus", "प्रिया बस से पुणे आती है", "PE OT OT PL OT OT", "TRAVEL"),
        ("Arjun goes to Delhi University", "अर्जुन दिल्ली विश्वविद्यालय जाता है", "PE OT OT OR OR", "EDUCATION"),
        ("Meera returns to hospital", "मीरा अस्पताल लौटती है", "PE OT OT OT", "OTHER"),
    ],
)
def test_entries(english, hindi, tags, topic):
    entry = corpus.sentence(english)
    assert " ".join(entry.hindi) == hindi
    assert " ".join(tag[:2] for tag in entry.tags) == tags
    assert entry.topic == topic


def test_held_out_sentences_are_never_trained_on():
    assert not set(corpus.TRAINING) & set(corpus.HELD_OUT)
    assert len(corpus.TRAINING) + len(corpus.HELD_OUT) == len({each.english for each in corpus.SENTENCES})
    assert len(corpus.HELD_OUT) > 100
    for text in corpus.FEATURED:
        assert {corpus.sentence(text), *corpus.variants(text)} <= set(corpus.HELD_OUT)


def test_a_sentence_outside_the_grammar_is_refused():
    with pytest.raises(ValueError, match="grammar does not make 'Delhi goes'"):
        corpus.sentence("Delhi goes")
