"""Tells work from what can be made again, by its name and its neighbours."""

from __future__ import annotations

import os

from ..project.state import STATE_FOLDER
from ..support.folders import BUILD_OUTPUT, REGENERABLE, is_regenerable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

UNDO_DRAFT = ".agent-hooks-undo.tmp"
SQLITE_HEADER = b"SQLite format 3\0"
DATABASE_SIDECARS = ("-wal", "-shm", "-journal")
DATABASE_ENDINGS = (".db", ".sqlite", ".sqlite3", ".duckdb", ".mdb", ".rdb", ".aof", ".ldb", ".realm")
SERVER_MARKS = {"PG_VERSION", "ibdata1", "WiredTiger", "aria_log_control"}
_REMADE_MARKS = {"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", "CMakeCache.txt", *SERVER_MARKS}
_NEVER_TRACKED = {*BUILD_OUTPUT, ".git", STATE_FOLDER}
_NEVER_WORK = {
    *REGENERABLE,
    *(".git", STATE_FOLDER, ".cache", "cache", "caches", "logs", "log", ".pnpm-store", ".yarn", ".direnv", ".eggs"),
    *(".dart_tool", ".angular", ".expo", ".docusaurus", ".serverless", ".vite", ".swc", ".stack-work", ".zig-cache"),
    *("jspm_packages", "elm-stuff", "DerivedData", ".sass-cache", ".nx", ".astro", ".vs"),
    *("_build", ".husky", ".vercel", ".netlify", ".pdm-build", ".ipynb_checkpoints", "blob-report"),
}
# Build output only where git ignores the folder itself. Inside an ignored folder of data, these are ordinary names.
_BUILT_IF_IGNORED = {
    *BUILD_OUTPUT,
    *("bin", "obj", "lib", "deps", ".build", ".output", "_site", "generated", "__generated__", "zig-out"),
    *("dist-newstyle", "storybook-static", "playwright-report", "test-results", "staticfiles"),
    *("esm", "cjs", "site", "public"),
}
_BUILT_ENDINGS = (
    *(".pyc", ".pyo", ".o", ".a", ".so", ".dylib", ".dll", ".exe", ".class", ".beam", ".map", ".d.ts", ".tsbuildinfo"),
    *(".pid", ".swp", ".tmp", ".DS_Store", ".coverage", "cache", "coverage.xml", "junit.xml", "lcov.info"),
    *("coverage.out", "cover.out", ".prof", ".pprof", ".pb.go", "_pb2.py", "_pb2_grpc.py", ".min.js", ".whl"),
    ".dmypy.json",
)
_PROGRAM_STARTS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def is_log(path: str) -> bool:
    return path.rstrip("0123456789.").endswith((".log", "nohup.out"))


def is_work_file(path: str, is_ignored: bool) -> bool:
    """For a file that is not committed."""
    if is_log(path) or path.endswith(UNDO_DRAFT):
        return False
    return not (is_ignored and (path.endswith(_BUILT_ENDINGS) or "/.coverage." in f"/{path}"))


def is_work_folder(name: str, is_ignored_by_name: bool) -> bool:
    if name in _NEVER_WORK or name.endswith(".egg-info"):
        return False
    return not (is_ignored_by_name and (name in _BUILT_IF_IGNORED or name.startswith(("cmake-build-", "bazel-"))))


def may_be_work(path: str) -> bool:
    """Where git has not said whether it is ignored."""
    return (
        is_work_file(path, is_ignored=False)
        and not is_regenerable(path)
        and _NEVER_TRACKED.isdisjoint(path.split("/")[:-1])
    )


def lies_in_remade_folder(path: str) -> bool:
    return any(name in BUILD_OUTPUT or not is_work_folder(name, False) for name in path.split("/")[:-1])


def holds_no_work(names: Collection[str]) -> bool:
    """Whether a folder with these in it is an environment, a cache, or a database server's."""
    return not _REMADE_MARKS.isdisjoint(names)


def is_database(full_path: str) -> bool:
    with open(full_path, "rb") as file:
        return file.read(len(SQLITE_HEADER)) == SQLITE_HEADER


def database_of(path: str) -> str:
    """`app.db` for `app.db-wal`; empty for other names. A database is kept with its log folded in."""
    return path.rpartition("-")[0] if path.endswith(DATABASE_SIDECARS) else ""


def is_sidecar(full_path: str) -> bool:
    database = database_of(full_path)
    return bool(database) and (database.endswith(DATABASE_ENDINGS) or os.path.isfile(database))


def remove_sidecars(database: str) -> None:
    for ending in DATABASE_SIDECARS:
        try:
            os.unlink(database + ending)
        except FileNotFoundError:
            continue


def is_compiled_program(full_path: str) -> bool:
    try:
        with open(full_path, "rb") as file:
            return file.read(4) in _PROGRAM_STARTS
    except OSError:
        return False  # keeping it will name the failure
