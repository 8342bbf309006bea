import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest
import torch

from truedeck import models
from truedeck.models import corpus, training


def test_the_loop_equals_torchs_adamw_with_clipping():
    with models.reproducible(0):
        ours, x, y = torch.nn.Linear(3, 2), torch.randn(9, 3), 5 * torch.randn(9, 2)
    theirs = copy.deepcopy(ours)
    losses = models.train(ours, lambda _: (ours(x) - y).square().mean(), steps=20, rate=0.1, decay=0.3)

    optimizer = torch.optim.AdamW(theirs.parameters(), betas=(0.9, 0.98), weight_decay=0.3)
    for step in range(20):
        optimizer.param_groups[0]["lr"] = 0.1 * training.schedule(step, 20)
        optimizer.zero_grad()
        loss = (theirs(x) - y).square().mean()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(theirs.parameters(), 1.0)
        optimizer.step()
        assert losses[step] == pytest.approx(loss.item())
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict(), atol=1e-6, rtol=0)


def test_a_loss_that_is_not_finite_stops_training():
    layer = torch.nn.Linear(1, 1)
    with pytest.raises(ValueError, match="loss is nan at step 0"):
        models.train(layer, lambda _: layer.weight.sum() * torch.nan, steps=3)


def test_a_seed_repeats_and_the_callers_settings_come_back():
    def fitted():
        with models.reproducible(3):
            return models.Tagger(corpus.ENGLISH).fit(corpus.TRAINING, steps=3)

    before = torch.get_default_dtype(), torch.get_num_threads(), torch.get_rng_state().tolist()
    np.testing.assert_array_equal(fitted(), fitted())
    assert (torch.get_default_dtype(), torch.get_num_threads(), torch.get_rng_state().tolist()) == before


def test_training_makes_no_trace(monkeypatch):
    model = models.CrossAttentionTranslator(corpus.ENGLISH, corpus.HINDI)
    monkeypatch.setattr(torch.Tensor, "numpy", None)
    assert len(model.fit(corpus.TRAINING, steps=2, peak=0.8)) == 2
    with pytest.raises(TypeError):
        model.trace(corpus.FEATURED[0])


def test_words_traces_and_softmax_need_no_torch():
    steps = models.FixedContextTranslator(corpus.ENGLISH, corpus.HINDI, "add").translate(corpus.FEATURED[0])
    script = """
import pickle, sys
from truedeck import models
from truedeck.models import corpus, reversal
logits = pickle.load(sys.stdin.buffer).steps[0].prediction.logits
models.softmax(logits), models.split_words(corpus.FEATURED[0]), models.greedy
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], input=pickle.dumps(steps), check=True)
