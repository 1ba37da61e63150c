"""Writing generated files so that the build redoes only what changed."""

from pathlib import Path


def write_file(path: Path, text: str) -> None:
    """Leave the file, and so its time, alone if it already holds the text."""
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def write_folder(folder: Path, files: dict[str, str], pattern: str) -> None:
    """Make `files` the only ones in the folder that match the pattern."""
    for stale in set(folder.glob(pattern)) - {folder / name for name in files}:
        stale.unlink()
    for name, text in files.items():
        write_file(folder / name, text)
