"""Runs a loaded model, and turns transformers' outputs into a trace."""

from typing import Any

import torch

from truedeck.probing.loading import Loaded, load
from truedeck.probing.trace import Choices, Floats, Generated, Layers, PretrainedTrace
from truedeck.problems import LectureError

MOST_TOKENS = 512
_CLASSIFIERS = ("ForTokenClassification", "ForSequenceClassification")


def read(name: str, revision: str | None, text: str, target: str | None) -> PretrainedTrace:
    loaded = load(name, revision)
    ids = _ids(loaded, text)
    if not loaded.model.config.is_encoder_decoder:
        if target:
            raise LectureError(f"{name} is no encoder-decoder, so it takes no target; give it one text")
        return PretrainedTrace(*_parts(loaded, ids, None))
    start = loaded.model.config.decoder_start_token_id
    # The end token is predicted, never read.
    words = (
        [id for id in _ids(loaded, target, "text_target") if id != loaded.tokenizer.eos_token_id]
        if target
        else []
    )
    return PretrainedTrace(*_parts(loaded, ids, [start, *words]))


def generate(name: str, revision: str | None, text: str, limit: int) -> Generated:
    loaded = load(name, revision)
    model, ids = loaded.model, _ids(loaded, text)
    if not model.can_generate():
        raise LectureError(f"{name} cannot generate, as it is a {type(model).__name__}; use read()")
    separate = model.config.is_encoder_decoder
    given = 1 if separate else len(ids)
    _check_length(loaded, given + limit, "with the limit, the output")
    batch = torch.tensor([ids])
    made = model.generate(batch, attention_mask=torch.ones_like(batch), max_new_tokens=limit)[0].tolist()
    # Under the causal mask, one pass over the result holds every step.
    parts = _parts(loaded, ids, made[:-1]) if separate else _parts(loaded, made[:-1], None)
    new = made[given:]
    return Generated(*parts, _spelled(loaded, new), loaded.tokenizer.decode(new, skip_special_tokens=True))


def _ids(loaded: Loaded, text: str, role: str = "text") -> list[int]:
    ids: list[int] = loaded.tokenizer(**{role: text}, verbose=False)["input_ids"]
    _check_length(loaded, len(ids), "the text")
    return ids


def _check_length(loaded: Loaded, count: int, what: str) -> None:
    positions = getattr(loaded.model.config, "max_position_embeddings", None) or MOST_TOKENS
    most = min(MOST_TOKENS, positions, loaded.tokenizer.model_max_length)
    if not 1 <= count <= most:
        raise LectureError(f"{what} has {count:,} tokens; a trace of this model holds 1 to {most}")


def _spelled(loaded: Loaded, ids: list[int]) -> tuple[str, ...]:
    return tuple(loaded.vocabulary[id] for id in ids)


def _parts(
    loaded: Loaded, ids: list[int], prefix: list[int] | None
) -> tuple[Layers | None, Layers | None, Choices | None]:
    given = {"input_ids": ids} | ({} if prefix is None else {"decoder_input_ids": prefix})
    batches = {key: torch.tensor([value]) for key, value in given.items()}
    with torch.no_grad():
        output = loaded.model(
            **batches,
            attention_mask=torch.ones_like(batches["input_ids"]),
            output_attentions=True,
            output_hidden_states=True,
            return_dict=True,
        )

    def layers(read: list[int], side: str, cross: Floats | None = None) -> Layers:
        hidden, attention = (_stacked(output, side + kind) for kind in ("hidden_states", "attentions"))
        return Layers(_spelled(loaded, read), torch.tensor(read).numpy(), hidden, attention, cross)

    choices = _choices(loaded, output)
    if prefix is not None:
        return (
            layers(ids, "encoder_"),
            layers(prefix, "decoder_", _stacked(output, "cross_attentions")),
            choices,
        )
    only = layers(ids, "")
    causal = loaded.model.can_generate() or any(
        getattr(part, "is_causal", False) for part in loaded.model.modules()
    )
    return (None, only, choices) if causal else (only, None, choices)


def _stacked(output: Any, key: str) -> Floats:
    layers = output.get(key)
    if not layers or len({getattr(layer, "shape", None) for layer in layers}) > 1 or layers[0] is None:
        raise LectureError(
            f"this model gives no {key} of one shape for each layer; load it yourself and use record()"
        )
    return torch.stack(layers)[:, 0].numpy()


def _choices(loaded: Loaded, output: Any) -> Choices | None:
    logits, config, kind = output.get("logits"), loaded.model.config, type(loaded.model).__name__
    if logits is None:
        return None
    count = logits.shape[-1]
    rows = logits.reshape(-1, count).numpy()
    if not kind.endswith(_CLASSIFIERS):
        return Choices(rows, loaded.vocabulary[:count]) if loaded.model.get_output_embeddings() else None
    # Scores that do not compete have no softmax.
    competing = count > 1 and getattr(config, "problem_type", None) in (None, "single_label_classification")
    return Choices(rows, tuple(config.id2label[index] for index in range(count))) if competing else None
