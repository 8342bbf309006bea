"""Eight slides on convolutions. Run `truedeck serve convolutions.py`, change a number, and save."""

from dataclasses import dataclass
from itertools import product
from math import log

import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d, cross_entropy

from truedeck import Control, Lecture, Slide, computed
from truedeck.draw import (
    Shape,
    axis,
    bars,
    code,
    column,
    curves,
    flow,
    image,
    math,
    matrix,
    md,
    outline,
    row,
    via,
)

lecture = Lecture("Convolutions", subtitle="One small kernel, used everywhere", math="latex")

BAR = torch.zeros(7, 7)
BAR[1:6, 2:5] = 1
KERNEL = torch.tensor([[-1.0, 0, 1], [-2, 0, 2], [-1, 0, 1]])
CLASSES = ["vertical", "horizontal"]
STEPS = 60
GREYS = (-0.5, 1.5)  # The pixel values that show as black and white, with room for the noise.


def convolve(pixels: Tensor, kernel: Tensor) -> Tensor:
    return conv2d(pixels[None], kernel[None, None])[0]


def noisy_bars(count: int) -> tuple[Tensor, Tensor]:
    """Images of 8 × 8 pixels with one bar at a random place, and their classes, which alternate."""
    labels = torch.arange(count) % 2
    y, x = torch.meshgrid(torch.arange(8), torch.arange(8), indexing="ij")
    bar = torch.stack([x, y])[labels] == torch.randint(1, 7, (count, 1, 1))
    return (bar + 0.2 * torch.randn(count, 8, 8))[:, None], labels


class Classifier(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv = nn.Conv2d(1, len(CLASSES), kernel_size=3, bias=False)

    def forward(self, images: Tensor) -> Tensor:
        feature_maps: Tensor = self.conv(images)
        return feature_maps.amax(dim=(-2, -1))


@dataclass
class Run:
    model: Classifier
    losses: list[float]
    images: Tensor
    unseen: Tensor
    truth: Tensor


@computed
def train() -> Run:
    images, labels = noisy_bars(200)
    model, losses = Classifier(), []
    optimizer = torch.optim.SGD(model.parameters(), lr=0.5)
    for _ in range(STEPS):
        loss = cross_entropy(model(images), labels)
        optimizer.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        losses.append(loss.item())
    return Run(model, losses, images, *noisy_bars(200))


def window(i: int, j: int) -> Shape:
    """The image, with an outline around the patch that begins at row i and column j."""
    return matrix(BAR, tone="blue", limit=2).pin(outline(f"[{i}:{i + 3}, {j}:{j + 3}]"))


@lecture.slide("An image is a grid of numbers")
def pixels(s: Slide) -> None:
    s.worked("the image is given")
    s.values(count=BAR.numel())
    s.figure(flow(image(BAR), via("as numbers"), matrix(BAR, tone="blue", limit=2)))
    s.text("Each of the {count} pixels is one number. An **edge** is where neighbours differ.")
    s.notes(
        question="Can one pixel tell you that it lies on an edge?",
        answer="No. You have to compare it with its neighbours.",
        cue="Trace the left side of the bar in both pictures.",
    )


@lecture.slide("A kernel looks at one patch of the image")
def worked_sum(s: Slide) -> None:
    products = BAR[0:3, 1:4] * KERNEL
    total = products.sum()
    s.worked("the image and the kernel are given")
    s.values(products=products, total=total)
    s.claim(total == convolve(BAR, KERNEL)[0, 1], "torch gets the same sum")
    s.figure(
        row(
            window(0, 1).caption(md("image $x$")),
            matrix(KERNEL).caption(md("kernel $K$")),
            via("multiply").reveal("multiply"),
            matrix(products).caption("products").reveal("multiply"),
            via("add").reveal("add"),
            matrix([total]).caption(math("y_{0,1}")).reveal("add"),
        )
    )
    s.text("The kernel $K$ has one weight for each pixel of the outlined patch.")
    s.notes(
        question="Which weights will count?", answer="Those on a bright pixel.", cue="Point at the outline."
    )

    s.step("multiply", title="Each pixel is multiplied by its weight")
    s.text("Only the weights that meet a bright pixel are left.")
    s.notes(
        question="What is their sum?", answer="{total:.0f}.", cue="Pair the patch's cells with the kernel's."
    )

    s.step("add", title="The products add up to one output")
    s.text(
        r"The output is $y_{i,j} = \sum_{u,v} K_{u,v} \, x_{i+u,j+v}$ at every position. Here it is **{total:.0f}**."
    )
    s.notes(
        question="What would a patch that is bright all over give?",
        answer="Zero, because the weights cancel.",
        cue="Add the products aloud.",
    )


POSITION = Control("Row and column", list(product(range(5), repeat=2)), printed=[(2, 3)], slider=True)


@lecture.slide("The same kernel slides over every position", control=POSITION)
def sliding(s: Slide, position: tuple[int, int]) -> None:
    i, j = position
    output = convolve(BAR, KERNEL)
    s.worked("the image and the kernel are given")
    s.values(i=i, j=j, y=output[i, j], fits=len(output))
    s.figure(
        row(
            window(i, j).caption("image"),
            "∗",
            matrix(KERNEL).caption("kernel"),
            "=",
            matrix(output, limit=8).pin(outline(f"[{i}, {j}]")).caption("feature map"),
            gap="snug",
        )
    )
    s.text("Each patch fills one cell of the **feature map**: here $y_{{i},{j}} = {y:.0f}$.")
    s.notes(
        question="Why is the feature map smaller than the image?",
        answer="The kernel fits in only {fits} places along each side.",
        cue="Drag the slider along one row, and watch the sign change.",
    )


@lecture.slide("Each kernel finds its own kind of edge")
def feature_maps(s: Slide) -> None:
    square = torch.zeros(16, 16)
    square[4:12, 4:12] = 1
    s.worked("the image and the kernel are given")
    s.figure(
        flow(
            image(square).caption("image"),
            row(
                matrix(convolve(square, KERNEL)).caption(math(r"x \ast K"), "top"),
                matrix(convolve(square, KERNEL.T)).caption(math(r"x \ast K^\top"), "top"),
            ),
        )
    )
    s.text("The kernel finds the square's **sides**, and its transpose finds the **top and bottom**.")
    s.notes(
        question="Why do the two sides have opposite signs?",
        answer="From left to right, one goes from dark to bright, and the other from bright to dark.",
        cue="Point at the middle of the square, where both maps are zero.",
    )


@lecture.slide("A classifier can have one kernel for each class")
def classifier(s: Slide) -> None:
    s.measured("the very code that is trained on the next slide")
    s.values(weights=train().model.conv.weight.numel())
    s.figure(code(Classifier, marks={"start": ["nn.Conv2d", "self.conv(images)"], "score": "amax"}))
    s.text("Its **{weights} weights** start at random, and make one feature map for each class.")
    s.notes(
        question="How many weights would a larger image need?",
        answer="Still {weights}, because every position shares them.",
        cue="Read the arguments of `Conv2d`.",
    )

    s.step("score", title="A class's score is its strongest response")
    s.text("The maximum keeps **whether** a kernel found its pattern, and forgets **where**.")
    s.notes(
        question="Does moving the bar matter?",
        answer="Only at the border, where the kernel may not reach it.",
        cue="Point at `amax`.",
    )


@lecture.slide("Gradient descent soon beats guessing")
def training(s: Slide) -> None:
    run, guessing = train(), log(len(CLASSES))
    accuracy = (run.model(run.unseen).argmax(1) == run.truth).float().mean()
    s.measured("one run, on noisy images of one vertical or horizontal bar")
    s.values(steps=STEPS, accuracy=accuracy, unseen=len(run.unseen), guessing=guessing)
    s.claim(run.losses[-1] < guessing / 2, "the loss ends far below that of guessing")
    loss = axis("cross-entropy", marks={"guessing": guessing})
    s.figure(curves(range(1, STEPS + 1), {"training loss": run.losses}, x="step", y=loss))
    s.text("After {steps} steps, it gets **{accuracy:.0%}** of {unseen} unseen images right.")
    s.notes(
        question="What is the loss of an even guess between two classes?",
        answer=r"$\ln 2 = {guessing:.2f}$.",
        cue="Start at the level line, then follow the curve.",
    )


@lecture.slide("Each kernel learns the shape of its bar")
def learned_kernels(s: Slide) -> None:
    run = train()
    kernels = run.model.conv.weight[:, 0]
    s.measured("the kernels after training")
    s.claim((kernels[0] > 0).all(0).any(), "the vertical kernel has a positive column")
    s.claim((kernels[1] > 0).all(1).any(), "the horizontal kernel has a positive row")
    lessons = []
    for k, name in enumerate(CLASSES):
        examples = row(*(image(x, size="medium", limits=GREYS) for x in run.images[k::2][:3]), gap="snug")
        kernel = matrix(kernels[k], digits=1, limit=kernels.abs().max().item())
        lessons.append(flow(examples.caption(name, "left"), via("train"), kernel))
    s.figure(column(*lessons, align="right"))
    s.text(
        "From labelled images alone, one kernel gets a **positive column** and the other a **positive row**."
    )
    s.notes(
        question="What are the negative weights for?",
        answer="They lower the response to a bar that runs the other way.",
        cue="Trace the positive weights of each kernel.",
    )


@lecture.slide("The stronger response classifies a new image")
def prediction(s: Slide) -> None:
    run = train()
    new, truth = run.unseen[0], run.truth[0]
    maps, p = run.model.conv(new), run.model(new).softmax(0)
    s.measured("the trained classifier, on an image that it has not seen")
    s.values(choice=CLASSES[p.argmax()], p=p.max(), training=s.ref("training"))
    s.claim(p.argmax() == truth, "the prediction is right")
    responses = [
        matrix(m, digits=None, limit=maps.abs().max().item()).caption(name, "top")
        for m, name in zip(maps, CLASSES, strict=True)
    ]
    s.figure(
        flow(
            image(new, limits=GREYS).caption("new image", "top"),
            row(*responses),
            bars(p, CLASSES, limit=1, upright=True),
        )
    )
    s.text("The softmax of the two maxima says **{choice}**, with $p = {p:.2f}$.")
    s.notes(
        question="Is {p:.2f} the model's accuracy?",
        answer="No, it is its confidence on this image. Slide {training} has the accuracy.",
        cue="Find the bar in the image, and then in the feature maps.",
    )
