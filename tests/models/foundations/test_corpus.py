import pickle
import subprocess
import sys
from collections import Counter

import pytest
import torch

from truedeck.models import foundations as f

TEXT = "the cat sat on the mat. the dog sat on the rug."
PAIRS = [("a b", "b a"), ("b c d", "d c b")]
READERS = [
    f.bag_of_words,
    f.tf_idf,
    f.cooccurrence,
    f.NGrams,
    f.train_word2vec,
    f.train_fasttext,
    f.train_glove,
    f.train_neural_ngrams,
    f.train_masked_words,
    lambda corpus: f.train_bag_classifier(corpus, []),
    lambda corpus: f.train_seq2seq([(text, text) for text in corpus]),
    lambda corpus: f.perplexity(f.NGrams(TEXT), corpus),
]


def test_hindi_words_stay_whole_and_the_danda_ends_a_sentence():
    assert f.sentences_of("राघव स्कूल जाता है। प्रिया दिल्ली में है।") == [
        ("राघव", "स्कूल", "जाता", "है"),
        ("प्रिया", "दिल्ली", "में", "है"),
    ]


def test_a_file_from_windows_reads_like_a_clean_one():
    assert f.sentences_of("\ufeffThe cat sat\r\n\r\nIt left!\r\n") == [("the", "cat", "sat"), ("it", "left")]


def test_words_that_are_already_split_stay_as_they_are():
    assert f.sentences_of([["New York", "<b>", "."]]) == [("New York", "<b>", ".")]


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize("corpus", ["", [], [" ... ", ""]])
def test_an_empty_corpus_is_named(read, corpus):
    with pytest.raises(ValueError, match="corpus is empty"):
        read(corpus)


@pytest.mark.parametrize("read", [f.cooccurrence, f.train_word2vec, f.train_fasttext, f.train_glove])
def test_a_corpus_too_small_for_the_window_is_named(read):
    with pytest.raises(ValueError, match=r"too small for a window of 6.*longest has 6"):
        read(TEXT, window=6)


@pytest.mark.parametrize(
    "ask",
    [
        lambda: f.one_hot(TEXT).neighbours("zebra"),
        lambda: f.tf_idf(TEXT).column("zebra"),
        lambda: f.cooccurrence(TEXT).matrix("zebra"),
        lambda: f.NGrams(TEXT).next_word("the zebra"),
        lambda: f.perplexity(f.NGrams(TEXT), "zebra"),
        lambda: f.train_neural_ngrams(TEXT, steps=1).next_word("zebra"),
        lambda: f.train_bag_classifier(TEXT, ["a", "b"], steps=1).trace("zebra"),
        lambda: f.train_masked_words(TEXT, steps=1).trace("zebra"),
        lambda: f.train_seq2seq(PAIRS, steps=1).translate("zebra"),
    ],
)
def test_an_unknown_word_is_named(ask):
    with pytest.raises(ValueError, match=r"'zebra' is .*not in the .*vocabulary"):
        ask()


def test_a_grammar_draws_its_choices_in_proportion():
    drawn = Counter(f.from_grammar({"pet": "cat | cat | {big|} dog"}, "a {pet}", 3000))
    assert {text: round(count / 500) for text, count in drawn.items()} == {
        "a cat": 4,
        "a dog": 1,
        "a big dog": 1,
    }


@pytest.mark.parametrize(("rules", "cause"), [({}, "no rule for {a}"), ({"a": "x {a}"}, "nested 50 deep")])
def test_a_broken_grammar_is_named(rules, cause):
    with pytest.raises(ValueError, match=cause):
        f.from_grammar(rules, "{a}", 1)


def results():
    return [
        f.train_word2vec(TEXT),
        f.train_fasttext(TEXT),
        f.train_glove(TEXT, steps=2),
        f.train_neural_ngrams(TEXT, steps=2).next_word("the"),
        f.train_bag_classifier(TEXT, ["a", "b"], steps=2).trace(TEXT),
        f.train_masked_words(TEXT, steps=2).trace("the cat"),
        f.train_seq2seq(PAIRS, attention=True, steps=2).translate("a b"),
    ]


def test_training_repeats_itself_and_leaves_torch_as_it_was():
    before = torch.get_default_dtype(), torch.get_num_threads(), torch.get_rng_state().tolist()
    first = results()
    assert (torch.get_default_dtype(), torch.get_num_threads(), torch.get_rng_state().tolist()) == before
    torch.rand(1)
    assert pickle.dumps(results()) == pickle.dumps(first)
    assert first[0].table.dtype == first[-1].encoder.states.dtype == "float64"


def test_results_and_count_models_need_no_torch():
    script = """
import pickle, sys
from truedeck.models import foundations as f
assert len(pickle.load(sys.stdin.buffer)[1].neighbours("cats")) == 5
f.tf_idf("a b"), f.beam_search(f.NGrams("a b"), "a"), f.sample(f.NGrams("a b"), "a")
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], input=pickle.dumps(results()), check=True)
