"""Folder names that mean the same in any project."""

DEPENDENCIES = {"node_modules", ".venv", "venv", "site-packages", "bower_components", "Pods"}
CACHES = {
    *("__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox", ".nox", ".gradle"),
    *(".next", ".nuxt", ".turbo", ".parcel-cache", ".svelte-kit", ".nyc_output", ".terraform"),
}
REGENERABLE = DEPENDENCIES | CACHES
BUILD_OUTPUT = {"build", "dist", "target", "out", "coverage", "htmlcov", "vendor", ".cache"}


def is_regenerable(relative: str) -> bool:
    return relative.endswith((".pyc", ".DS_Store")) or not REGENERABLE.isdisjoint(relative.split("/"))


def is_build_output(relative: str) -> bool:
    return not BUILD_OUTPUT.isdisjoint(relative.split("/"))
