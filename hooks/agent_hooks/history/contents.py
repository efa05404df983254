"""File contents, each stored once: a zlib stream, under the id that git would give it."""

from __future__ import annotations

import os
import time
import zlib

from ..support import limits
from ..support.errors import FactError
from ..worktree.snapshot import algorithm_of, is_object_id, object_hasher, object_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..project.state.files import StateFiles

_CHUNK = 1 << 20
_SAMPLE = 2000


class DamagedError(FactError):
    pass


class _Scratch:
    """The path of an empty private file, which is gone afterwards."""

    def __init__(self, files: StateFiles, name: str) -> None:
        self._files = files
        self._name = name

    def __enter__(self) -> str:
        self._files.write(self._name, b"")
        return self._files.path(self._name)

    def __exit__(self, *_: object) -> None:
        self._files.remove(self._name)


class Contents:
    def __init__(self, files: StateFiles, folder: str) -> None:
        self._files = files
        self._folder = folder
        self.added_bytes = 0

    def _name(self, content_id: str) -> str:
        return f"{self._folder}/{content_id}"

    def has(self, content_id: str) -> bool:
        return is_object_id(content_id) and self._files.has(self._name(content_id))

    def add(self, content: bytes, algorithm: str) -> str:
        content_id = object_id(content, algorithm)
        if self.is_sound(content_id):
            self._files.touch(self._name(content_id))
        else:
            stored = zlib.compress(content, 1 if _is_compressible(content) else 0)
            self._files.write(self._name(content_id), stored)
            self.added_bytes += len(stored)
        return content_id

    def add_file(self, path: str, algorithm: str, give_up: float) -> str:
        """Empty if it changed size meanwhile, or time ran out. The caller holds the store's lock."""
        with open(path, "rb") as source:
            size = os.fstat(source.fileno()).st_size
            if size <= limits.LARGE_FILE_BYTES:
                return self.add(source.read(), algorithm)
            # Compressing would take a large file far past a hook's time.
            hasher, packer = object_hasher(size, algorithm), zlib.compressobj(0)
            with self.scratch("packed") as draft:
                with open(draft, "wb") as file:
                    while (chunk := source.read(_CHUNK)) and time.monotonic() < give_up:
                        hasher.update(chunk)
                        file.write(packer.compress(chunk))
                    file.write(packer.flush())
                if chunk or source.tell() != size:
                    return ""
                content_id: str = hasher.hexdigest()
                if not self.has(content_id):
                    self.added_bytes += size
                os.replace(draft, self._files.path(self._name(content_id)))
        return content_id

    def scratch(self, name: str) -> _Scratch:
        """For the holder of the store's lock. Its name is fixed, so that killed hooks cannot pile them up."""
        return _Scratch(self._files, self._name(f"{name}.tmp"))

    def chunks(self, content_id: str) -> Iterator[bytes]:
        unpacker = zlib.decompressobj()
        try:
            with open(self._files.path(self._name(content_id)), "rb") as file:
                while not unpacker.eof and (packed := unpacker.unconsumed_tail or file.read(_CHUNK)):
                    yield unpacker.decompress(packed, _CHUNK)
            yield unpacker.flush()
        except zlib.error:
            pass
        if not unpacker.eof:
            raise DamagedError("its kept copy is damaged")

    def is_sound(self, content_id: str) -> bool:
        """Whether it is there, and is what its id says."""
        if not self.has(content_id):
            return False
        try:
            hasher = object_hasher(sum(map(len, self.chunks(content_id))), algorithm_of(content_id))
            for chunk in self.chunks(content_id):
                hasher.update(chunk)
        except DamagedError:
            return False
        return str(hasher.hexdigest()) == content_id

    def ids(self) -> set[str]:
        return set(self._files.names(self._folder))

    def sizes(self) -> dict[str, int]:
        """By name, which for a write that was cut off is no id."""
        infos = {name: self._files.info(self._name(name)) for name in self._files.names(self._folder)}
        return {name: info.st_size for name, info in infos.items() if info}

    def remove(self, content_id: str) -> None:
        self._files.remove(self._name(content_id))


def _is_compressible(content: bytes) -> bool:
    """Compressing an image or an archive is slow, and gains nothing."""
    sample = content[len(content) // 2 :][:_SAMPLE]
    return len(sample) < _SAMPLE or len(zlib.compress(sample, 1)) < _SAMPLE * 0.9
