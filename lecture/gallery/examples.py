"""One function for each picture of the gallery. Its docstring is the title, and its body is shown beside it."""

import numpy as np

from truedeck.draw import (
    Shape,
    arrow,
    attach,
    bars,
    box,
    brace,
    column,
    decoder_portrait,
    encoder_decoder_portrait,
    encoder_portrait,
    flow,
    gradient_lane,
    grid,
    mask,
    math,
    matrix,
    md,
    neurons,
    number,
    outline,
    panel,
    path,
    plane,
    product,
    residual,
    ribbons,
    row,
    sketch,
    span,
    table,
    token,
    tokens,
    tree,
    vector,
    via,
    weighted_sum,
)
from truedeck.models import softmax

WORDS = ["the", "cat", "sat", "down"]
_random = np.random.default_rng(0)
X = _random.normal(size=(4, 8))
W1, W2 = _random.normal(size=(8, 6)) / 2, _random.normal(size=(6, 3)) / 2
LONG = _random.normal(size=(64, 8))
SCORES = X @ X.T / 4
CAUSAL = np.tri(4)


def token_strips() -> Shape:
    """Tokens are shown as they are"""
    return column(
        tokens(["[CLS]", "<s>", "##ing", "$"]),
        tokens(["Ġthe", " a", "\n", ""], tone="teal"),
        tokens(
            ["राघव", "दिल्ली", "में", "स्कूल"],
            tone="decoder",
            current=1,
            known=2,
        ),
    )


def vectors() -> Shape:
    """Vectors share one colour scale"""
    mean = vector(X.mean(0))
    return flow(
        vector(X, rows=WORDS),
        via("mean"),
        mean.caption(math("c"), "right"),
        down=True,
    )


def matrices() -> Shape:
    """A matrix prints its values"""
    scores = np.where(CAUSAL, SCORES, -np.inf)
    return matrix(scores, rows=WORDS, columns=WORDS).pin(outline("[2]"))


def heatmap() -> Shape:
    """A large matrix is a heatmap with a legend"""
    return matrix(softmax(LONG @ LONG.T / 4))


def ellipses() -> Shape:
    """Ellipses stand for what is left out"""
    return matrix(LONG, rows=range(64), show=(4, 4))


def masks() -> Shape:
    """Permission never looks like weight"""
    return mask(
        CAUSAL,
        rows=WORDS,
        columns=WORDS,
        tone="decoder",
    )


def bar_charts() -> Shape:
    """Bars keep the top few, and add up the rest"""
    shares = softmax(SCORES[1])
    return column(
        bars(shares, WORDS, top=2),
        bars(X[:, 1], WORDS, tone="blue"),
    )


def attention_ribbons() -> Shape:
    """A ribbon is as wide as its weight"""
    shares = softmax(SCORES[1])
    message = vector(shares @ X)
    return ribbons(WORDS, shares, message.caption("message"))


def worked_sum() -> Shape:
    """A weighted sum works itself out"""
    return weighted_sum(
        softmax([0, 1, 2]),
        [[1, 0], [0, 1], [2, 1]],
    )


def shapes() -> Shape:
    """A product shows which sides meet"""
    return product(X, W1, ["X", "W", "XW"])


def layers() -> Shape:
    """Neurons show their real activations"""
    hidden = np.maximum(X[0] @ W1, 0)
    return neurons(
        X[0],
        hidden,
        hidden @ W2,
        weights=[W1, W2],
        labels=["input", "hidden", "logits"],
    )


def residual_path() -> Shape:
    """A residual path forks, and is added back"""
    return flow(
        vector(X[0]),
        residual(box("MLP"), label="keep", down=True),
        vector(X[0] + X[1]),
        down=True,
    )


def gradients() -> Shape:
    """Gradients go back along a dashed lane"""
    forward = flow(
        token("w").named("w"),
        box("model").named("model"),
        box("loss", tone="amber").named("loss"),
    )
    stops = {
        "loss": math("1"),
        "model": math("nabla_y"),
        "w": math("nabla_w"),
    }
    return gradient_lane(forward, stops)


def portraits() -> Shape:
    """Each family has a portrait"""
    return row(
        encoder_portrait(4),
        decoder_portrait(WORDS[:2], "sat"),
    )


def both_stacks() -> Shape:
    """An encoder-decoder joins the two"""
    return encoder_decoder_portrait()


def trees() -> Shape:
    """A tree takes trees as its branches"""
    cat = tree("cat", "sat", "ran")
    return tree(
        "the",
        ("often", cat),
        ("seldom", "cats"),
    )


def tables() -> Shape:
    """A table aligns words and numbers"""
    lengths = np.linalg.norm(X, axis=1)
    return table(
        zip(WORDS, range(4), lengths, strict=True),
        ["word", "ID", "length"],
    )


def planes() -> Shape:
    """Two features make a plane"""
    return plane(
        [[3, 1], [1, 2], [-1, 1]],
        ["a", "b", "c"],
        arrows=True,
    )


def grids() -> Shape:
    """Columns line up, and a box can span them"""
    body = box("Encoder", tone="blue")
    return grid(
        [
            [token(word) for word in WORDS],
            [span(body.named("body"), 4)],
            [number(x) for x in X[:, 0]],
        ]
    ).pin(*(arrow(f"[0, {i}]", "body") for i in range(4)))


def pins() -> Shape:
    """Arrows, braces and labels find their parts"""
    return panel(
        tokens(WORDS).pin(
            brace("[0:2]", "subject"),
            arrow("[3]", "[0]", "loop", leave="top", enter="top"),
            attach(md("$t = 4$"), "[3]"),
        ),
        "A panel",
    )


def raw_paths() -> Shape:
    """Raw paths remain for the rare case"""
    return sketch(
        220,
        140,
        path([(0, 140), (110, 140), (220, 30)]),
        (60, 110, "ReLU"),
    )


ALL = [
    token_strips,
    vectors,
    matrices,
    heatmap,
    ellipses,
    masks,
    bar_charts,
    attention_ribbons,
    worked_sum,
    shapes,
    layers,
    residual_path,
    gradients,
    portraits,
    both_stacks,
    trees,
    tables,
    planes,
    grids,
    pins,
    raw_paths,
]
