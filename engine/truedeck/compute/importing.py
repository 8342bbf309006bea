"""Runs code of ours around the imports of others, without importing anything itself."""

import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import ModuleType


class ImportWrapper:
    """Each module that `wants` accepts by name is executed inside `context(module)`."""

    def __init__(
        self, wants: Callable[[str], bool], context: Callable[[ModuleType], AbstractContextManager[None]]
    ) -> None:
        self.wants = wants
        self.context = context

    def install(self) -> None:
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not self.wants(name):
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        spec = next((found for each in later if (found := each.find_spec(name, path, target))), None)
        if spec and isinstance(spec.loader, SourceFileLoader):
            execute = spec.loader.exec_module

            def execute_wrapped(module: ModuleType) -> None:
                with self.context(module):
                    execute(module)

            spec.loader.exec_module = execute_wrapped  # type: ignore[method-assign]
        return spec
