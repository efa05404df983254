"""The files that this release puts in a copy."""

from __future__ import annotations

import json
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from ..project.layout import ENGINE, FILES_BESIDE_ENGINE, HOOKS_FOLDER, MANIFEST, USER_MARK
from ..project.manifest import FORMATTER_CONFIGS, SEARCH_LIST
from . import keep_out
from .formatters import json_style_for
from .json_style import JsonStyle

GIT_FILES = [".gitignore", ".gitattributes"]
_ENGINE_SUFFIXES = (".py", ".json", ".typed")
_NOT_FOR_PRETTIER_OR_BIOME = re.compile(r"^agent_hooks/|\.(?:py[ci]?|sh|new|edited~*|DS_Store)$")


class FittedRelease(NamedTuple):
    files: dict[str, bytes]
    style: JsonStyle  # of the JSON among them


def release_files() -> dict[str, bytes]:
    """Those that are the same wherever the copy goes."""
    return keep_out.with_keep_out_files(source_files())


def source_files() -> dict[str, bytes]:
    """A wheel keeps the scripts inside the package."""
    engine = Path(ENGINE)
    beside = engine / "_scripts" if (engine / "_scripts").is_dir() else Path(HOOKS_FOLDER)
    paths = {name: beside / name for name in [*FILES_BESIDE_ENGINE, *GIT_FILES]} | engine_files(engine)
    return {name: path.read_bytes() for name, path in paths.items() if path.exists()}


def engine_files(engine: Path) -> dict[str, Path]:
    paths = (path for path in sorted(engine.rglob("*")) if path.suffix in _ENGINE_SUFFIXES)
    named = {f"agent_hooks/{path.relative_to(engine).as_posix()}": path for path in paths}
    return {name: path for name, path in named.items() if not name.startswith("agent_hooks/_scripts/")}


def fitted_release(root: Path, folder: str, installed: Collection[str]) -> FittedRelease:
    """With what depends on the folder, on the user's files in it, and on the repo's formatter."""
    files = release_files()
    files[SEARCH_LIST] = keep_out.search_list(files)
    if not any(part.startswith(".") for part in Path(folder).parts):
        files |= keep_out.for_visible_folder()
    # Inside the folder our own configs would hide the repo's, so then the style is that of a file beside it.
    has_our_configs = any(name in installed for name in FORMATTER_CONFIGS)
    style = json_style_for(root, f"{folder}.json" if has_our_configs else f"{folder}/{MANIFEST}")
    files |= {name: style.document(json.loads(content)) for name, content in files.items() if name.endswith(".json")}
    present = {path.relative_to(root / folder).as_posix() for path in (root / folder).rglob("*") if path.is_file()}
    users_files = present - {*files, *installed, MANIFEST, USER_MARK}
    if all(map(_NOT_FOR_PRETTIER_OR_BIOME.search, users_files)):  # or our configs would apply to theirs too
        files |= keep_out.formatter_configs(style)
    return FittedRelease(files, style)
