"""The config files that apply to a project, from the weakest to the strongest, and how they add up."""

from __future__ import annotations

import os

from ..support import jsonio
from ..support.errors import HookError
from ..support.paths import full_path, home, real, relative_to, slashed, within, xdg_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from ..support.records import Record
    from .config_schema import UnknownKey

FILE_NAME = "agent-hooks.json"
LOCAL_FILE_NAME = "agent-hooks.local.json"
CONFIG_VARIABLE = "AGENT_HOOKS_CONFIG"


def user_config_path() -> str:
    return xdg_folder("XDG_CONFIG_HOME", ".config") + "/agent-hooks/config.json"


class Layer:
    """One config file. Until it has been read, it sets nothing."""

    def __init__(self, path: str, name: str, is_the_repos: bool) -> None:
        self.path = path
        self.name = name  # as messages show it, and the same in every worktree
        self.is_the_repos = is_the_repos  # it can come with a clone, or be named by a file that can
        self.is_read = False
        self.text = ""
        self.values: Record = {}
        self.unknown_keys: list[UnknownKey] = []

    def read(self) -> None:
        try:
            with open(self.path, "rb") as file:
                self.text = file.read().decode().removeprefix("\ufeff")
            values = jsonio.loads(self.text, _with_repeated_keys_merged)
        except UnicodeDecodeError as error:
            raise HookError(f"{self.name} is not UTF-8 text (byte {error.start}); save it as UTF-8") from None
        except (ValueError, RecursionError) as error:
            raise HookError(f"{self.name} is not valid JSON: {error}") from None
        except OSError as error:
            raise HookError(f"{self.name} cannot be read: {error.strerror}") from None
        self.take(values)

    def take(self, values: Any) -> None:
        if values != {}:
            from .config_schema import validate

            self.unknown_keys = validate(values, self.name)
        self.values, self.is_read = values, True

    def files_under(self, key: str) -> list[str]:
        """`extends` and `plugins` name files from where this one lies."""
        return [full_path(named, os.path.dirname(self.path)) for named in self.values.get(key, [])]


def read_layers(checkouts: Sequence[str], fence: Sequence[str] = ()) -> list[Layer]:
    """`checkouts` are this one, then the main one. The repo's layers outside the `fence` folders stay unread."""
    reader = _Reader(checkouts, fence)
    if os.path.exists(user_config_path()):
        reader.add(user_config_path(), is_the_repos=False)
    for name in (FILE_NAME, LOCAL_FILE_NAME):
        # A new worktree lacks a file that was never committed; the main checkout's applies there.
        paths = [f"{folder}/{name}" for folder in checkouts]
        if path := next(filter(os.path.lexists, paths), ""):
            reader.add(path, is_the_repos=True)
    if named := os.environ.get(CONFIG_VARIABLE):
        path = full_path(slashed(named), checkouts[0])
        if not os.path.exists(path):
            raise HookError(f"{CONFIG_VARIABLE} names {named}, which does not exist")
        is_inside = any(within(form, folder) for form in (os.path.normpath(path), real(path)) for folder in checkouts)
        reader.add(path, is_the_repos=is_inside)
    return reader.layers


def name_of(path: str, checkouts: Sequence[str]) -> str:
    path = slashed(os.path.normpath(path))
    if checkout := next((folder for folder in checkouts if within(path, folder)), ""):
        return relative_to(path, checkout)
    return f"~/{relative_to(path, home())}" if within(path, home()) else path


class _Reader:
    def __init__(self, checkouts: Sequence[str], fence: Sequence[str]) -> None:
        self.layers: list[Layer] = []
        self._checkouts = checkouts
        self._fence = fence

    def add(self, path: str, is_the_repos: bool, named_by: Sequence[Layer] = ()) -> None:
        """After the files that it extends."""
        layer = Layer(path, name_of(path, self._checkouts), is_the_repos)
        if is_the_repos and self._fence and not any(within(real(path), folder) for folder in self._fence):
            self.layers.append(layer)
            return
        if named_by and self._is_added_already(layer, named_by):
            return
        layer.read()
        for base in layer.files_under("extends"):
            self.add(base, is_the_repos, [*named_by, layer])
        self.layers.append(layer)

    def _is_added_already(self, base: Layer, named_by: Sequence[Layer]) -> bool:
        """Two files may extend the same one. A missing file or a circle is an error."""
        if not os.path.isfile(base.path):
            raise HookError(f"{named_by[-1].name} extends {base.name}, and there is no such file")
        if any(os.path.samefile(base.path, layer.path) for layer in named_by):
            circle = ", which extends ".join(layer.name for layer in [*named_by[1:], base])
            raise HookError(f"{named_by[0].name} extends {circle}: that is a circle")
        return any(layer.is_read and os.path.samefile(base.path, layer.path) for layer in self.layers)


def added_up(all_values: Iterable[Record]) -> Record:
    """The later wins. Objects merge by key and lists add up, but for `checks`."""
    total: Record = {}
    for values in all_values:
        for key, value in values.items():
            earlier = total.get(key)
            if isinstance(value, dict) and isinstance(earlier, dict):
                value = added_up([earlier, value])
            elif isinstance(value, list) and isinstance(earlier, list) and key != "checks":
                value = [item for item in earlier if item not in value] + value
            total[key] = value
    return total


def _with_repeated_keys_merged(pairs: list[tuple[str, Any]]) -> Record:
    """A repeated key adds to the first, so that a line pasted from a message never drops what was there."""
    values: Record = {}
    for key, value in pairs:
        if isinstance(value, dict) and isinstance(values.get(key), dict):
            value = _with_repeated_keys_merged([*values[key].items(), *value.items()])
        elif isinstance(value, list) and isinstance(values.get(key), list):
            value = values[key] + value
        values[key] = value
    return values
