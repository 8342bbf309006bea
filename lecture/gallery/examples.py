"""One function for each picture. Its docstring gives the title and the takeaway, and its body is shown."""

# The lines are kept short by hand, to fit half a slide.
# fmt: off

import numpy as np

from truedeck.draw import (
    Shape,
    arrow,
    attach,
    axis,
    bars,
    box,
    brace,
    code,
    column,
    columns,
    curves,
    decoder_portrait,
    dot,
    encoder_decoder_portrait,
    encoder_portrait,
    flow,
    gradient_lane,
    grid,
    image,
    legend,
    mask,
    math,
    matrix,
    md,
    neurons,
    number,
    outline,
    overlay,
    pad,
    panel,
    path,
    plane,
    plot,
    plot_style,
    plus,
    product,
    residual,
    ribbon,
    ribbons,
    row,
    scatter,
    series,
    sketch,
    span,
    swap,
    table,
    tensor,
    text,
    token,
    tokens,
    tree,
    typst,
    vector,
    via,
    weighted_sum,
    weighted_tokens,
)
from truedeck.models import softmax

WORDS = ["the", "cat", "sat", "down"]
_random = np.random.default_rng(0)
X = _random.normal(size=(4, 8))
W1, W2 = _random.normal(size=(8, 6)) / 2, _random.normal(size=(6, 3)) / 2
LONG = _random.normal(size=(64, 8))
SCORES = X @ X.T / 4
WEIGHTS = softmax(SCORES[1])
CAUSAL = np.tri(4)
STEPS = np.arange(30)
SEEDS = np.exp(-STEPS / _random.uniform(5, 10, size=(5, 1)))


def token_strips() -> Shape:
    """Tokens are shown as they are.

    Nothing in a token is markup, and a slot that is not `known` yet keeps its room.
    """
    return column(
        tokens(["[CLS]", "<s>", "##ing", "$"]),
        tokens(["Ġthe", " a", "\n", ""]),
        tokens(
            ["राघव", "दिल्ली", "में", "स्कूल"],
            tone="decoder", current=1, known=2,
        ),
    )


def vectors() -> Shape:
    """Vectors share one colour scale.

    The frame adds the legend by itself, at the top right.
    """
    mean = vector(X.mean(0))
    return flow(
        vector(X, rows=WORDS),
        via("mean"),
        mean.caption(math("c"), "right"),
        down=True,
    )


def matrices() -> Shape:
    """A matrix prints its values.

    An outline finds a row, a column or a cell by its index.
    """
    s = np.where(CAUSAL, SCORES, -np.inf)
    return matrix(
        s, rows=WORDS, columns=WORDS
    ).pin(outline("[2]"))


def heatmap() -> Shape:
    """A large matrix is a heatmap.

    Its legend takes the place of the printed values.
    """
    return matrix(LONG @ LONG.T)


def ellipses() -> Shape:
    """Ellipses stand for what is left out.

    The first rows and columns stay, and so does the last of each.
    """
    return matrix(
        LONG, rows=range(64), show=(4, 4)
    )


def masks() -> Shape:
    """Permission never looks like weight.

    Rows read, and columns are read.
    """
    return mask(
        CAUSAL,
        rows=WORDS,
        columns=WORDS,
        tone="decoder",
    )


def bar_charts() -> Shape:
    """Bars keep the top few, and add up the rest.

    Negative values run to the left of a shared zero.
    """
    return column(
        bars(WEIGHTS, WORDS, top=2),
        bars(X[:, 1], WORDS, tone="blue"),
    )


def attention_ribbons() -> Shape:
    """A ribbon is as wide as its weight.

    The ribbons flow into any shape.
    """
    message = vector(WEIGHTS @ X)
    return ribbons(
        WORDS,
        WEIGHTS,
        message.caption("message"),
    )


def own_ribbons() -> Shape:
    """Ribbons can go to any named part.

    This is what `ribbons` does, with a plus node at the end.
    """
    return column(
        weighted_tokens(WORDS, WEIGHTS),
        plus().named("sum"),
        gap="wide",
    ).pin(*(
        ribbon(f"[0][1, {j}]", "sum", w)
        for j, w in enumerate(WEIGHTS)
    ))


def worked_sum() -> Shape:
    """A weighted sum works itself out.

    It is given the weights and the values, and computes the rest.
    """
    return weighted_sum(
        softmax([0, 1, 2]),
        [[1, 0], [0, 1], [2, 1]],
    )


def shapes() -> Shape:
    """A product shows which sides meet.

    Shapes are read from tensors or given as pairs; long sides lose their cells.
    """
    return column(
        product(
            X, W1, ["X", "W", "XW"]
        ),
        tensor((1, 50_000)),
    )


def layers() -> Shape:
    """Neurons show their real activations.

    A wire is as dark as its weight is strong.
    """
    h = np.maximum(X[0] @ W1, 0)
    return neurons(
        X[0], h, h @ W2,
        weights=[W1, W2],
        labels=["in", "hidden", "out"],
    )


def residual_path() -> Shape:
    """A residual path forks, and is added back.

    The skip path goes around whatever the branch holds.
    """
    return flow(
        vector(X[0]),
        residual(
            box("MLP"), label="keep", down=True
        ),
        vector(X[0] + X[1]),
        down=True,
    )


def gradients() -> Shape:
    """Gradients go back along a dashed lane.

    Each stop stands under the part that it names.
    """
    forward = flow(
        token("w").named("w"),
        box("model").named("model"),
        box("loss").named("loss"),
    )
    return gradient_lane(forward, {
        "loss": math("L"),
        "model": math("nabla_y L"),
        "w": math("nabla_w L"),
    })


def portraits() -> Shape:
    """Each family has a portrait.

    Give words, or a count for blank tokens.
    """
    return row(
        encoder_portrait(4),
        decoder_portrait(
            ["the", "cat"], "sat"
        ),
    )


def both_stacks() -> Shape:
    """An encoder-decoder joins the two.

    The teal path carries the source's embeddings.
    """
    return encoder_decoder_portrait(
        4, 3, label=math("E")
    )


def trees() -> Shape:
    """A tree takes trees as its branches.

    A pair is an edge's label and the branch that it leads to.
    """
    cat = tree("cat", "sat", "ran")
    return tree(
        "the",
        ("often", cat),
        ("seldom", "cats"),
    )


def tables() -> Shape:
    """A table aligns words and numbers.

    It takes rows or a DataFrame, and a cell may be any shape.
    """
    return table(
        [
            (word, vector(x), x.mean())
            for word, x in zip(
                WORDS, X, strict=True
            )
        ],
        ["word", "vector", "mean"],
    )


def planes() -> Shape:
    """Two features make a plane.

    Both axes have one scale, so angles are true.
    """
    return plane(
        [[3, 1], [1, 2], [-1, 1]],
        ["a", "b", "c"],
        arrows=True,
    )


def lines() -> Shape:
    """Curves are named at their ends.

    Several seeds are drawn as their mean and their range.
    """
    slow = np.exp(-STEPS / 30)
    return curves(
        STEPS,
        {
            "fast": SEEDS,
            "slow": series(
                slow, dashed=True
            ),
        },
        x="step",
        y=axis("error", percent=True),
    )


def points() -> Shape:
    """The labels of a scatter plot find free places.

    Arrows join points by their labels.
    """
    return scatter(
        X[:, :2],
        WORDS,
        arrows=[("cat", "sat")],
    )


def grids() -> Shape:
    """Columns line up, and a box can span them.

    An arrow to a wide box stays upright.
    """
    body = box("Encoder").named("body")
    return grid([
        [token(word) for word in WORDS],
        [span(body, 4)],
        [number(x) for x in X[:, 0]],
    ]).pin(*(
        arrow(f"[0, {i}]", "body")
        for i in range(4)
    ))


def pins() -> Shape:
    """Arrows, braces and labels find their parts.

    The panel grows to hold what is pinned inside it.
    """
    return panel(tokens(WORDS).pin(
        brace("[0:2]", "subject"),
        attach(md("$t = 4$"), "[3]"),
        arrow(
            "[3]", "[0]", "loop",
            leave="top", enter="top",
        ),
    ), "A panel")


def small_parts() -> Shape:
    """Small parts finish a figure.

    With named steps, `swap` replaces its first shape by others.
    """
    frame = box(pad(dot().shown(False), "wide"))
    return column(
        overlay(frame, "on top"),
        swap(text("bold", bold=True)),
        legend(1, tone="teal"),
    )


def pictures() -> Shape:
    """A tensor or a file can be an image.

    Here it shares the room with text that wraps.
    """
    return columns(
        image(X, size="small"),
        md("Each **pixel** is one "
           "entry of $X$."),
        share=0.8,
    )


def own_plots() -> Shape:
    """Any matplotlib figure fits in.

    `plot_style` gives it the theme's fonts and colours.
    """
    from matplotlib.figure import Figure

    with plot_style():
        figure = Figure(figsize=(5, 4))
        axes = figure.subplots()
        axes.hist(LONG.flatten())
    return plot(figure)


def source() -> Shape:
    """Code is highlighted, and Typst does the rest.

    `code` also takes the very function that ran, and marks lines by step.
    """
    return column(
        code("h = x @ W\ny = relu(h)", marks=2),
        typst("#strike[raw] #underline[Typst]"),
    )


def raw_paths() -> Shape:
    """Raw paths remain for the rare case.

    Only here does a figure have coordinates.
    """
    bend = [(0, 140), (110, 140), (220, 30)]
    return sketch(
        220, 140, path(bend), (60, 110, "ReLU")
    )


ALL = [
    token_strips, vectors, matrices, heatmap, ellipses, masks, bar_charts, attention_ribbons, own_ribbons,
    worked_sum, shapes, layers, residual_path, gradients, portraits, both_stacks, trees, tables, planes, lines,
    points, grids, pins, small_parts, pictures, own_plots, source, raw_paths,
]
