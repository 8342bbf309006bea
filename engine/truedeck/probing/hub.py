"""A Hugging Face model by name or folder. Until a result has to be computed, transformers is not imported."""

import re
from dataclasses import dataclass
from importlib.util import find_spec
from os import PathLike
from pathlib import Path

from truedeck.compute import computed
from truedeck.probing.trace import Generated, PretrainedTrace
from truedeck.problems import LectureError

_COMMIT = re.compile(r"[0-9a-f]{40}")


@dataclass(frozen=True)
class Pretrained:
    """Its results are cached under the revision's commit or, for a folder, under the content of its files."""

    name: str
    revision: str | None
    """None for a folder."""

    def read(self, text: str, target: str | None = None) -> PretrainedTrace:
        """One forward pass. An encoder-decoder's decoder is given `target`, or else its start token alone."""
        return pretrained_pass(self, _checked(text), target and _checked(target))

    def generate(self, text: str, limit: int = 20) -> Generated:
        """Takes the likeliest token, until the end token or `limit` new ones."""
        if limit < 1:
            raise LectureError(f"limit={limit} generates nothing; allow at least one token")
        return pretrained_generation(self, _checked(text), limit)


def pretrained(name: str | PathLike[str], *, revision: str = "main") -> Pretrained:
    """A text model of the hub, or a folder that `save_pretrained` wrote. Code that comes with it never runs.

    A branch or tag means the commit that was first downloaded. Give a commit to get the same model everywhere.
    """
    if Path(name).is_dir():
        if not (Path(name) / "config.json").is_file():
            raise LectureError(f"the folder {name} has no config.json; write the model with save_pretrained")
        return Pretrained(str(Path(name).resolve()), None)
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", name, re.ASCII):
        raise LectureError(f"{name} is neither a folder nor a model's name, such as 'distilbert/distilgpt2'")
    return Pretrained(name, revision if _COMMIT.fullmatch(revision) else _commit_of(name, revision))


def _commit_of(name: str, revision: str) -> str:
    _require("huggingface_hub")
    import huggingface_hub

    config = huggingface_hub.try_to_load_from_cache(name, "config.json", revision=revision)
    if not isinstance(config, str):
        try:
            config = huggingface_hub.hf_hub_download(name, "config.json", revision=revision)
        except Exception as error:  # The errors of its HTTP client share no class with its own.
            raise LectureError(
                f"there is no folder {name}, and the hub gave no such model at {revision!r} "
                f"({type(error).__name__}); check the name, your access to it and the network"
            ) from None
    return Path(config).parent.name


def _require(library: str) -> None:
    if find_spec(library) is None:
        raise LectureError("pretrained models need an extra; run: pip install 'truedeck[pretrained]'")


def _checked(text: str) -> str:
    if not isinstance(text, str) or not text:
        raise LectureError(f"a pretrained model reads one string that is not empty, not {text!r:.60}")
    return text


@computed
def pretrained_pass(model: Pretrained, text: str, target: str | None) -> PretrainedTrace:
    _require("transformers")
    from truedeck.probing.running import read

    return read(model.name, model.revision, text, target)


@computed
def pretrained_generation(model: Pretrained, text: str, limit: int) -> Generated:
    _require("transformers")
    from truedeck.probing.running import generate

    return generate(model.name, model.revision, text, limit)
