"""Odoo names a stored file after its content, and never changes it. So a link is as good as a copy."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

# The files that Odoo is to delete unless an attachment uses them.
CHECKLIST = "checklist"


def _files(folder: Path) -> set[str]:
    found = set()
    for parent, children, names in os.walk(folder):
        children[:] = [child for child in children if child != CHECKLIST]
        found |= {os.path.relpath(os.path.join(parent, name), folder) for name in names}
    return found


def add(source: Path, target: Path) -> None:
    """Gives the target each file that it lacks."""
    missing = _files(source) - _files(target)
    for folder in {os.path.dirname(file) for file in missing}:
        os.makedirs(target / folder, exist_ok=True)
    for file in missing:
        try:
            os.link(f"{source}/{file}", f"{target}/{file}")
        except (FileNotFoundError, FileExistsError):
            # Odoo has just deleted or written it.
            continue
        except OSError:
            # Some shared folders have no links. A file must appear whole, or not at all.
            shutil.copy2(source / file, f"{target}/{file}.draft")
            os.replace(f"{target}/{file}.draft", target / file)


def give_up_others(folder: Path, kept: Path) -> None:
    """Has Odoo's own cleaning remove the files that `kept` does not have."""
    for file in _files(folder) - _files(kept):
        mark = folder / CHECKLIST / file
        mark.parent.mkdir(parents=True, exist_ok=True)
        mark.touch()


def remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
