"""Prints the credential detector's recall and false alarms, beside those of detect-secrets and secretlint.

Recall: each made-up key stands alone in a file, and is found if a tool reports anything in that file.
False alarms: each line of real code that a tool reports, unless it is part of a private key. Packages ship real ones
for their tests, so those are counted apart, for all tools alike. The first run takes about 20 minutes.
"""

from __future__ import annotations

import argparse
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import sample_repo  # noqa: F401  # puts the engine on the path

import credential_corpus
import credential_peers
from agent_hooks.support.credentials import find
from agent_hooks.support.records import digest
from credential_peers import Line
from made_up_keys import CONTEXTS, FORMATS, made_up

KEYS_OF_EACH_FORMAT = 5
# Simple, and none of the three tools' own: a header, and a full line of base64 before the footer.
KEY_BLOCK = re.compile(
    r"(?:-----BEGIN [A-Z ]*PRIVATE KEY|PuTTY-User-Key-File).{1,300}?[A-Za-z0-9+/]{60}.*?(?:-----END |Private-MAC)", re.S
)


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def ours(folder: Path, cache: Path) -> dict[Line, str]:
    texts = ((str(path.relative_to(folder)), path.read_text(encoding="utf-8")) for path in files_in(folder))
    return {(name, text.count("\n", 0, found.start) + 1): found.label for name, text in texts for found in find(text)}


TOOLS: dict[str, Callable[[Path, Path], dict[Line, str]]] = {
    "agent-hooks": ours,
    "detect-secrets": credential_peers.detect_secrets,
    "  its formats alone": credential_peers.detect_secrets_by_format,
    "secretlint": credential_peers.secretlint,
}


def planted_keys(cache: Path, seed: int) -> Path:
    texts = {
        f"{name}/{number}/{file}": around(made_up(name, (seed, number)))
        for name in FORMATS
        for number in range(KEYS_OF_EACH_FORMAT)
        for file, around in CONTEXTS.items()
    }
    folder = cache / f"keys-{digest(repr(texts))}"  # other keys must not get these keys' saved reports
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def print_recall(folder: Path, cache: Path, listed: bool) -> None:
    planted = {str(path.relative_to(folder)) for path in files_in(folder)}
    print(f"Made-up keys: {len(planted)}, of {len(FORMATS)} formats in {len(CONTEXTS)} contexts")
    for tool, scan in TOOLS.items():
        missed = planted - {name for name, _ in scan(folder, cache)}
        by_format = Counter(name.partition("/")[0] for name in missed)
        found, whole = len(planted) - len(missed), len(FORMATS) - len(by_format)
        print(f"  {tool:20} finds {found} ({found / len(planted):.1%}), and every key of {whole} formats")
        if listed and scan is ours:
            print("".join(f"    misses {count} of {name}\n" for name, count in sorted(by_format.items())), end="")


def is_in_a_private_key(path: Path, line: int) -> bool:
    text = path.read_text(encoding="utf-8")
    blocks = KEY_BLOCK.finditer(text) if "PRIVATE KEY" in text or "PuTTY" in text else ()
    return any(text.count("\n", 0, key.start()) < line <= text.count("\n", 0, key.end()) + 1 for key in blocks)


def print_false_alarms(title: str, folders: list[Path], cache: Path, listed: bool) -> None:
    sizes = {path: path.stat().st_size for folder in folders for path in files_in(folder)}
    locks = [path for path in sizes if path.name.endswith((".lock", "-lock.json", "-lock.yaml", "go.sum"))]
    lock_size = sum(sizes[path] for path in locks)
    print(f"{title}: {sum(sizes.values()) / 1e6:.1f} MB in {len(sizes)} files of {len(folders)} projects,", end=" ")
    print(f"with {len(locks)} lock files of {lock_size / 1e6:.1f} MB")
    for tool, scan in TOOLS.items():
        reports = [
            (folder / name, line, kind) for folder in folders for (name, line), kind in scan(folder, cache).items()
        ]
        alarms = [report for report in reports if not is_in_a_private_key(*report[:2])]
        print(f"  {tool:20} {len(alarms)} false alarms, and {len(reports) - len(alarms)} reports in private keys")
        for path, line, kind in alarms if listed and scan in (ours, credential_peers.secretlint) else ():
            print(f"    {path.relative_to(cache)}:{line}: {kind}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pattern", nargs="?", default="", help="a clone's git folder, such as 'clones/{name}/.git'")
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache/agent-hooks-figures")
    parser.add_argument("--only", choices=["keys", "tuning", "unseen"])
    parser.add_argument("--seed", type=int, default=1, help="for the made-up keys")
    parser.add_argument("--list", action="store_true", help="also list the misses and the false alarms")
    args = parser.parse_args()
    cache = args.cache.resolve()
    if args.only in (None, "keys"):
        print_recall(planted_keys(cache, args.seed), cache, args.list)
    for part, sources in (("tuning", credential_corpus.TUNING), ("unseen", credential_corpus.UNSEEN)):
        if args.only not in (None, part):
            continue
        if missing := credential_corpus.missing_clones(sources, args.pattern):
            print(f"Skipped: no clone of {', '.join(missing)}. Give a pattern for their git folders; see --help.")
            continue
        folders = [credential_corpus.unpacked(source, cache, args.pattern) for source in sources]
        print_false_alarms(f"Real code, {part}", folders, cache, args.list)


if __name__ == "__main__":
    main()
