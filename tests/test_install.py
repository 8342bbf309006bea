"""truedeck, installed outside the checkout, with only what its package holds."""

import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.desk import pdf_texts

ROOT = Path(__file__).parents[1]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    run(
        sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", folder, ROOT
    )
    return next(folder.glob("truedeck-*.whl"))


def git_url(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_truedeck_builds_a_new_course(source, tmp_path):
    home = tmp_path / "environment"
    venv.create(home)
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    python, truedeck = (Path(paths["scripts"], name) for name in ("python", "truedeck"))
    # The dependencies are borrowed, to spare a second torch. A .pth file's own .pth files are not read,
    # so the checkout stays out of reach.
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    run(
        python,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--ignore-installed",
        source(tmp_path),
    )

    clean = {
        "cwd": tmp_path,
        "env": {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "TRUEDECK_CACHE")},
    }
    assert run(python, "-c", "import truedeck; print(truedeck.__file__)", **clean).startswith(str(home))
    run(truedeck, "new", "course", **clean)
    run(truedeck, "build", "course", **clean)
    built = tmp_path / "course/build/first"
    assert "Training lowers the loss" in pdf_texts(built / "slides.pdf")[1]
    assert 'role="toolbar"' in (built / "slides.html").read_text(encoding="utf-8")
    assert len(list(built.glob("fonts/*.ttf"))) == 3
