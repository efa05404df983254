"""Reads the style of JSON that a repo's formatter wants. Its config may be code, which is never run."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from ..checks.weakening.settings_files import Setting, settings_in
from ..support.globs import Patterns
from .json_style import JsonStyle

_SCRIPT_ENDINGS = ("js", "ts", "mjs", "mts", "cjs", "cts")
_PRETTIER_FILES = [  # in prettier's order
    "package.json",
    ".prettierrc",
    *(f".prettierrc.{ending}" for ending in ("json", "yaml", "yml", "json5", *_SCRIPT_ENDINGS, "toml")),
    *(f"prettier.config.{ending}" for ending in _SCRIPT_ENDINGS),
]
_BIOME_FILES = ["biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc"]
_BIOME_DEFAULTS = JsonStyle(uses_tabs=True)
_LINE_ENDS = {"lf": "\n", "crlf": "\r\n"}
_BUILDS_ON_ANOTHER = re.compile(r"""\.\.\.\w|require\(|\bfrom ["'](?!prettier["'])|"extends"|\A\s*["']""")


def json_style_for(root: Path, name: str) -> JsonStyle:
    """For the file of that name, which need not exist yet. With no formatter in sight, it is prettier's default."""
    path = root / name
    prettier = _nearest_config(path, _PRETTIER_FILES)
    biome = _nearest_config(path, _BIOME_FILES)
    if biome and _biome_options(biome, path).get("enabled") != "false":
        style = _with_options(_inherited(biome) or _BIOME_DEFAULTS, _editorconfig_if_used(biome, path))
        return _with_options(style, _biome_options(biome, path))
    if not biome and not prettier and _runs_biome(root):
        return _BIOME_DEFAULTS
    inherited = _inherited(prettier) if prettier else _like_package_file(root)
    style = _with_options(inherited or JsonStyle(), _editorconfig_options(path))
    return _with_options(style, _prettier_options(prettier, path)) if prettier else style


class _ConfigFile:
    def __init__(self, path: Path) -> None:
        self.folder, self.text = path.parent, _text(path)
        is_yaml = path.name == ".prettierrc" and not re.match(r"\s*[{/]", self.text)
        self.settings = settings_in(f"{path.name}.yml" if is_yaml else path.name, self.text) or []
        self.builds_on_another = bool(_BUILDS_ON_ANOTHER.search(self.text))
        if path.name == "package.json":
            self.settings = [setting for setting in self.settings if setting.key.split(".")[0] == "prettier"]
            self.builds_on_another = any(setting.key == "prettier" for setting in self.settings)

    def settings_for(self, path: Path) -> list[Setting]:
        """The general ones, then those of each override that takes in the file."""
        chosen = [setting for setting in self.settings if "overrides" not in setting.key]
        globs: list[str] = []
        starts_override = True
        for setting in (setting for setting in self.settings if "overrides" in setting.key):
            if setting.label in ("files", "include", "includes", "excludeFiles", "ignore"):
                sign = "!" if setting.label in ("excludeFiles", "ignore") else ""
                if starts_override:
                    globs = []
                globs.append(sign + setting.value)
                starts_override = False
            else:
                starts_override = True
                if _matches(globs, path.relative_to(self.folder)):
                    chosen.append(setting)
        return chosen


def _nearest_config(path: Path, names: list[str]) -> _ConfigFile | None:
    for candidate in (folder / name for folder in path.parents for name in names):
        if candidate.is_file():
            config = _ConfigFile(candidate)
            if config.settings or candidate.name != "package.json":
                return config
    return None


def _runs_biome(root: Path) -> bool:
    return any("biomejs/" in _text(root / name) for name in ("package.json", ".pre-commit-config.yaml"))


def _inherited(config: _ConfigFile) -> JsonStyle | None:
    """A config that it builds on cannot be read, but has formatted package.json, so that shows the style."""
    return _like_package_file(config.folder) if config.builds_on_another else None


def _like_package_file(folder: Path) -> JsonStyle | None:
    indented = re.match(r"\{\n([ \t]+)", _text(folder / "package.json"))
    if not indented:
        return None
    return JsonStyle(uses_tabs=True) if "\t" in indented[1] else JsonStyle(indent_width=len(indented[1]))


def _prettier_options(config: _ConfigFile, path: Path) -> dict[str, str]:
    return {setting.label: setting.value for setting in config.settings_for(path)}


def _biome_options(config: _ConfigFile, path: Path) -> dict[str, str]:
    tables = ["formatter", "json.formatter", "overrides.formatter", "overrides.json.formatter"]  # the later wins
    settings = config.settings_for(path)
    return {found.label: found.value for table in tables for found in settings if _table_of(found) == table}


def _table_of(setting: Setting) -> str:
    return setting.key.rpartition(".")[0]


def _editorconfig_if_used(biome: _ConfigFile, path: Path) -> dict[str, str]:
    return _editorconfig_options(path) if _biome_options(biome, path).get("useEditorconfig") == "true" else {}


def _editorconfig_options(path: Path) -> dict[str, str]:
    options: dict[str, str] = {}
    for folder in path.parents:
        text, own, applies = _text(folder / ".editorconfig"), {}, False
        for line in map(str.strip, text.split("\n")):
            if line.startswith("["):
                applies = _matches([line[1 : line.rfind("]")]], path.relative_to(folder))
            elif applies and (assignment := re.match(r"(\w+)\s*=\s*(\w+)", line.lower())):
                own[assignment[1]] = assignment[2]
        options = {**own, **options}
        if re.search(r"(?im)^\s*root\s*=\s*true", text) or (folder / ".git").exists():
            break
    is_tab_wide = options.get("indent_style") == "tab" or not options.get("indent_size", "").isdecimal()
    if is_tab_wide and "tab_width" in options:
        options["indent_size"] = options["tab_width"]
    return options


def _with_options(style: JsonStyle, options: dict[str, str]) -> JsonStyle:
    """Each option under its names in prettier, biome and EditorConfig."""
    for name, value in options.items():
        if name in ("useTabs", "indentStyle", "indent_style") and value in ("true", "false", "tab", "space"):
            style = replace(style, uses_tabs=value in ("true", "tab"))
        elif name in ("tabWidth", "indentWidth", "indent_size") and re.fullmatch(r"\d\d?", value):
            style = replace(style, indent_width=int(value))
        elif name in ("printWidth", "lineWidth", "max_line_length") and re.fullmatch(r"\d{1,9}|off|Infinity", value):
            style = replace(style, line_width=int(value) if value.isdecimal() else 10**9)
        elif name in ("endOfLine", "lineEnding", "end_of_line") and value in _LINE_ENDS:
            style = replace(style, line_end=_LINE_ENDS[value])
        elif name == "expand":
            style = replace(style, expands_lists=value == "always")
    return style


def _matches(globs: list[str], path: Path) -> bool:
    patterns = [pattern.replace("**.", "**/*.") for glob in globs for pattern in _without_braces(glob)]
    return Patterns(patterns).match(path.as_posix(), is_file=True)


def _without_braces(glob: str) -> list[str]:
    braces = re.search(r"\{([^{}]*)\}", glob)
    if not braces:
        return [glob]
    before, after = glob[: braces.start()], glob[braces.end() :]
    return [whole for choice in braces[1].split(",") for whole in _without_braces(before + choice + after)]


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig", "replace") if path.is_file() else ""
