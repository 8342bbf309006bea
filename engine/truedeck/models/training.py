"""The one training loop."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils import parameters_to_vector, vector_to_parameters
from torch.optim.adamw import adamw

from truedeck.models.trace import Array


@contextmanager
def reproducible(seed: int | None = None) -> Iterator[None]:
    """Inside, torch uses float64, one thread and, if given, this seed. The caller's settings come back."""
    dtype, threads = torch.get_default_dtype(), torch.get_num_threads()
    torch.set_default_dtype(torch.float64)
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=[], enabled=seed is not None):
            if seed is not None:
                torch.default_generator.manual_seed(seed)
            yield
    finally:
        torch.set_default_dtype(dtype)
        torch.set_num_threads(threads)


def minibatch(size: int, *tensors: Tensor) -> list[Tensor]:
    """The same `size` random rows of each tensor."""
    rows = torch.randint(len(tensors[0]), (size,))
    return [tensor[rows] for tensor in tensors]


def numpy_of(tensor: Tensor) -> Array:
    """A copy that later training cannot change, and that unpickles without torch."""
    return tensor.detach().numpy().copy()


def count_parameters(model: nn.Module) -> int:
    return sum(parameter.numel() for parameter in model.parameters())


def schedule(step: int, steps: int) -> float:
    """The share of the full learning rate: up over the first tenth, level, down over the last half."""
    return min((step + 1) / (0.1 * steps), 1.0, (steps - step) / (0.5 * steps))


def train(
    model: nn.Module, loss: Callable[[int], Tensor], *, steps: int, rate: float = 0.02, decay: float = 0.01
) -> Array:
    """Lower `loss(step)` with AdamW, clipping the gradient's norm at 1. Returns each step's loss."""
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    losses = np.empty(steps)
    with reproducible(), torch.enable_grad():
        # At this size a step costs what its calls cost, so all parameters become views of one vector.
        flat = parameters_to_vector(parameters).detach()
        vector_to_parameters(flat, parameters)
        mean, square, count = (
            torch.zeros_like(flat),
            torch.zeros_like(flat),
            torch.zeros((), dtype=torch.float32),
        )
        for step in range(steps):
            value = loss(step)
            losses[step] = value.item()
            if not math.isfinite(losses[step]):
                raise ValueError(
                    f"The loss is {losses[step]} at step {step}. Lower the rate or check the data."
                )
            gradients = torch.autograd.grad(value, parameters, materialize_grads=True)
            gradient = torch.cat([part.reshape(-1) for part in gradients])
            gradient /= gradient.norm().clamp(min=1.0)
            # The function, because the AdamW class spends over a second importing torch's compiler.
            adamw(
                [flat], [gradient], [mean], [square], [], [count],
                lr=rate * schedule(step, steps), beta1=0.9, beta2=0.98, eps=1e-8, weight_decay=decay,
                amsgrad=False, maximize=False, fused=True,
            )  # fmt: skip
    for parameter in parameters:
        parameter.data = parameter.data.clone()  # or each would pickle the whole vector
    return losses
