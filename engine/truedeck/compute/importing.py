"""Runs a function as soon as a library has been imported, without importing it."""

import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType


class _Announcer:
    def __init__(self) -> None:
        self.listeners: dict[str, Callable[[ModuleType], None]] = {}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in self.listeners:
            return None
        others = (each for each in sys.meta_path if each is not self)
        spec = next((found for each in others if (found := each.find_spec(name, path, target))), None)
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_announce(module: ModuleType) -> None:
                execute(module)
                if module.__name__ == name:
                    self.listeners[name](module)

            spec.loader.exec_module = execute_and_announce  # type: ignore[method-assign]
        return spec


_announcer = _Announcer()


def after_import(name: str, listener: Callable[[ModuleType], None]) -> None:
    _announcer.listeners[name] = listener
    if _announcer not in sys.meta_path:
        sys.meta_path.insert(0, _announcer)
    if name in sys.modules:
        listener(sys.modules[name])
