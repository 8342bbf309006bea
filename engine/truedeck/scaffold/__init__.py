"""The small course that `truedeck new` writes."""

from pathlib import Path

from truedeck.problems import LectureError

# The ending keeps these from being taken for this package's own modules and settings.
_ENDING = ".template"


def new_course(folder: Path) -> list[Path]:
    """Writes nothing if any of its files exists."""
    source = Path(__file__).parent / "course"
    templates = sorted(source.rglob(f"*{_ENDING}"))
    files = [folder / template.relative_to(source).with_suffix("") for template in templates]
    files = [file.with_name(".gitignore") if file.name == "gitignore" else file for file in files]
    if taken := [str(file) for file in files if file.exists() or file.is_symlink()]:
        raise LectureError(
            f"nothing was written, because these exist: {', '.join(taken)}; choose another folder"
        )
    try:
        for file in files:
            file.parent.mkdir(parents=True, exist_ok=True)
        for template, file in zip(templates, files, strict=True):
            with file.open("xb") as new:
                new.write(template.read_bytes())
    except OSError as error:
        raise LectureError(
            f"cannot write {error.filename}: {error.strerror}; choose another folder"
        ) from None
    return files
