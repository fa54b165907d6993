"""A module's files on this server, and whether this process has loaded them."""

from __future__ import annotations

import ast
import contextlib
import hashlib
import logging
import os
import sys
import time
from pathlib import Path

import odoo.addons
from odoo.modules import module as addons
from odoo.tools import config

SUFFIXES = (".py", ".xml", ".csv", ".sql", ".js", ".css", ".scss")
MANIFEST_KEYS = ("data", "demo", "assets", "pre_init_hook", "post_init_hook", "uninstall_hook")

# The process's own start time would survive a restart, which keeps the process id.
_record = logging.makeLogRecord({})
STARTED = _record.created - _record.relativeCreated / 1000

_not_imported_at: dict[str, float] = {}
_imported_as: dict[str, dict[str, str]] = {}
_inodes: dict[str, int] = {}


def note_imported() -> None:
    """A folder that is renamed or linked into place brings files whose times are old."""
    for name, module in list(sys.modules.items()):
        if name.startswith("odoo.addons.") and name not in _inodes:
            with contextlib.suppress(OSError, TypeError):
                _inodes[name] = os.stat(vars(module).get("__file__", "")).st_ino


def _is_as_imported(package: str, file: str, path: Path, since: float) -> bool:
    dotted, stat = f"{package}/{file[:-3]}".replace("/__init__", "").replace("/", "."), path.stat()
    return stat.st_ctime < since and _inodes.get(dotted, stat.st_ino) == stat.st_ino


def _folder(name: str) -> Path | None:
    folders = (Path(path, name) for path in odoo.addons.__path__)
    return next((folder for folder in folders if (folder / "__manifest__.py").is_file()), None)


def _files(folder: Path) -> dict[str, Path]:
    found = []
    for parent, children, names in os.walk(folder):
        children[:] = [child for child in children if child[0] != "." and child not in ("node_modules", "i18n")]
        found += [Path(parent, name) for name in names if name.endswith(SUFFIXES)]
    return {path.relative_to(folder).as_posix(): path for path in found if path.is_file()}


def _has_read_manifest(name: str, folder: Path) -> bool:
    """From 16 on Odoo keeps a manifest from when it first listed the module."""
    try:
        on_disk = ast.literal_eval((folder / "__manifest__.py").read_text("utf-8"))
        held = addons.get_manifest(name) if hasattr(addons, "get_manifest") else on_disk
    except (SyntaxError, ValueError):
        return False
    keys = MANIFEST_KEYS + (("depends",) if on_disk.get("depends") else ())
    has_version = str(held.get("version", "")).endswith(str(on_disk.get("version", "")))
    return has_version and all((held.get(key) or None) == (on_disk.get(key) or None) for key in keys)


def describe(name: str) -> dict | None:
    folder, now = _folder(name), time.time()
    if not folder:
        return None
    paths = _files(folder)
    # Git may have changed the line ends on the way here.
    files = {
        file: hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest() for file, path in paths.items()
    }
    python = {file: digest for file, digest in files.items() if file.endswith(".py") and not file.startswith("tests/")}
    python.pop("__manifest__.py")
    package = f"odoo.addons.{name}"
    # With workers, another process may have imported what this one has not.
    if not config["workers"] and not any(f"{loaded}.".startswith(f"{package}.") for loaded in list(sys.modules)):
        _not_imported_at[name], is_loaded = now, True
    else:
        if all(_is_as_imported(package, file, paths[file], _not_imported_at.get(name, STARTED)) for file in python):
            _imported_as.setdefault(name, python)
        is_loaded = _imported_as.get(name) == python
    return {"files": files, "loaded": is_loaded and _has_read_manifest(name, folder)}


def compile_changed(names: list[str]) -> None:
    """Raises SyntaxError. A restart into one would turn every request into an error."""
    for folder in filter(None, map(_folder, names)):
        for file, path in _files(folder).items():
            if file.endswith(".py") and not file.startswith("tests/") and path.stat().st_ctime >= STARTED:
                compile(path.read_bytes(), str(path), "exec", dont_inherit=True)
