"""After any run of edits, a cached build equals plain Python run on the same files."""

import random
import shutil

import pytest

TEMPLATES = {
    "__init__.py": """
        import os
        from functools import partial
        from pathlib import Path
        from truedeck import computed, together
        from . import tools
        {gap}
        TITLE = "{prose}"
        SCALE = {scale}
        def adder(n): return lambda x: x {sign} n
        add = adder({closed})
        class Model(tools.Base):
            def run(self, x): return add(x) * self.bias
        @computed
        def load(name):
            return int(Path("data", name).read_text()) if Path("data", name).exists() else -1
        @computed
        def total(extra={default}):
            return sum(load(name) for name in sorted(os.listdir("data"))) + extra  # {comment}
        @computed
        def fit(x):
            from shared import shift
            return Model().run(x) + tools.{chosen}(load("a")) * SCALE + shift()
        @computed
        def report(): return fit({argument}), total(), os.getenv("DEPTH")
        def slide(): return {unused}
        result = [{order}]
    """,
    "tools.py": """
        {gap}
        class Base:
            bias = {bias}
        def double(x): return x * {double}
        def square(x): return x ** 2 + {square}
    """,
    "/shared.py": "def shift(by={shift}): return by",
}
NUMBERS = ("scale", "closed", "default", "argument", "bias", "double", "square", "shift")
MATTERS = {
    **dict.fromkeys(NUMBERS, (1, 2, 3, 2.0)),
    "sign": "+-",
    "chosen": ("double", "square"),
    "order": ("report(), fit(1)", "fit(2), total(), report()", "load('a'), total(5), report()"),
}
HARMLESS = {"gap": ("", "\n\n"), "prose": "abc", "comment": "abc", "unused": (1, 2, 3)}


@pytest.mark.parametrize("seed", range(6))
def test_random_edits_never_leave_a_stale_result(course, monkeypatch, seed):
    choose = random.Random(seed)
    state = {name: options[0] for name, options in (MATTERS | HARMLESS).items()}
    course.write({"data/keep": "0"})

    def build(undecorated=False):
        for name, template in TEMPLATES.items():
            source = template.format(**state)
            course.write({name: source.replace("@computed", "") if undecorated else source})
        return repr(course.build())

    build()
    for step in range(40):
        kind = choose.choice(["code", "code", "code", "harmless", "file", "file", "variable", "move"])
        if kind in ("code", "harmless"):
            name, options = choose.choice(list((MATTERS if kind == "code" else HARMLESS).items()))
            state[name] = choose.choice(options)
        elif kind == "file":
            name = f"data/{choose.choice('abc')}"
            course.write({name: None if course.path(name).exists() and step % 2 else choose.choice("123")})
        elif kind == "variable":
            monkeypatch.setenv("DEPTH", choose.choice("12"))
        else:
            course.root = shutil.move(course.root, course.root.with_name(f"course {step}"))
        cached, ran = build(), course.ran
        if kind in ("harmless", "move"):
            assert ran == {}, (step, kind)
        assert cached == build(undecorated=True), (step, kind)
