"""Programs that show, filter or rewrite the files named on their command line: one row each."""

from __future__ import annotations

import os

from ...model.effects import UNKNOWN
from .. import traces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call
    from ..options import Options


class Reader:
    def __init__(
        self,
        valued: str = "",  # options with a value, besides those named below
        script: str = "",  # the first operand is a pattern or a program, unless one of these options gives it
        reads: str = "",  # options whose value is a file that is read
        writes: str = "",  # options whose value is a file that is written
        names: str = "",  # options whose value picks files by name
        quiet: str = "",  # options with which no content is shown or changed
        in_place: str = "",  # options or a subcommand with which the operands are rewritten; "always" if they need none
        decodes: str = "",  # options with which the output is decoded text
        keeps_lines: bool = False,  # its output is lines of its input
    ) -> None:
        self.valued = f"{valued} {script} {reads} {writes} {names}"
        self.script, self.reads, self.writes, self.names = script, reads, writes, names
        self.quiet, self.in_place, self.decodes, self.keeps_lines = quiet, in_place, decodes, keeps_lines


_CONTEXT = "-A -B -C -m --after-context --before-context --context --max-count"
_LISTS_ONLY = "-q -l -c --quiet --silent --count --files-with-matches --files-without-match"
_ROWS = {
    "cat tac zcat": Reader(keeps_lines=True),
    "head tail": Reader("-n -c --lines --bytes", keeps_lines=True),
    "sort": Reader("-k -t -T -S", reads="--files0-from", writes="-o --output", keeps_lines=True),
    "uniq": Reader("-f -s -w", keeps_lines=True),
    "less more bat batcat view rev strings od hexdump hd comm cmp paste join column fold fmt pr expand": Reader(),
    "split shuf iconv hexyl pygmentize glow zless": Reader(),
    "nl": Reader("-b -w -s -v -n -i"),
    "cut": Reader("-d -f -c -b"),
    "diff sdiff colordiff": Reader("-x -I -L -U --exclude --label", quiet="-q --brief"),
    "base64 base32": Reader("-w", writes="-o", decodes="-d -D --decode"),
    "xxd": Reader("-l -s -c -g", decodes="-r"),
    "openssl": Reader("-k -pass -subj", reads="-in", writes="-out -keyout", quiet="-noout -pubout", decodes="-d"),
    "grep egrep fgrep zgrep": Reader(
        f"{_CONTEXT} -d --exclude --exclude-dir",
        script="-e --regexp -f --file",
        names="--include",
        quiet=f"{_LISTS_ONLY} -L",
    ),
    "rg ag ack": Reader(
        f"{_CONTEXT} -t -T -r -M -j -E --type --type-not --replace --max-depth --sort --color --ignore "
        "--max-columns --max-filesize --type-add --threads --encoding --ignore-file --ignore-dir",
        script="-e --regexp -f --file",
        names="-g --glob --iglob",
        quiet=f"{_LISTS_ONLY} --files",
    ),
    "sed": Reader("-i? -I? -l", script="-e --expression -f --file", in_place="-i -I --in-place"),
    "awk gawk mawk": Reader("-F -v -i", script="-f --file", in_place="-i"),
    "jq": Reader("--arg:2 --argjson:2 --rawfile:2 --slurpfile:2 --indent", script="-f", reads="--rawfile"),
    "yq": Reader("-o -p", script="--from-file", in_place="-i --inplace"),
    "gofmt goimports gofumpt shfmt": Reader("-r -local", in_place="-w"),
    "prettier eslint biome": Reader("--config -c --ignore-path --ignore-pattern", in_place="-w --write --fix"),
    "clang-format autopep8 yapf": Reader(in_place="-i --in-place"),
    "black isort rustfmt dos2unix unix2dos": Reader("--config --exclude", in_place="always", quiet="--check --diff"),
    "ruff": Reader("--config --exclude --select --ignore", in_place="format --fix", quiet="--check --diff"),
    "ed ex vi vim nvim nano emacs": Reader("-c -u --cmd", in_place="always"),
}
READERS = {name: reader for names, reader in _ROWS.items() for name in names.split()}


def read_files(call: Call) -> None:
    reader = READERS[call.name]
    options = call.options(reader.valued, abbreviated=call.name in ("sed", "sort"))
    files = options.operands[1:] if _starts_with_spare_word(call, options) else list(options.operands)
    script = files.pop(0) if files and reader.script and not options.has(reader.script) else ""
    if call.name.endswith("awk") and ("system" in script or '"' in script.partition(">")[2]):
        _awk_program(call, script)
    call.write(*options.values(reader.writes), content=traces.FETCHED if options.has(reader.decodes) else UNKNOWN)
    rewrites = reader.in_place == "always" or options.has(reader.in_place) or _names_subcommand(reader, files)
    shows_nothing = call.muted and not rewrites and not options.has(reader.writes)
    if options.has(reader.quiet) or shows_nothing:
        call.probe(*files)
        if files and options.has("-l --files-with-matches"):
            names = [f"{file}/{UNKNOWN}" if call.is_folder(file) else file for file in files]
            call.output = traces.concat([*names, ""], "\n")
    elif rewrites:
        call.edit(*files)
    else:
        picks = [name for name in options.values(reader.names) if not name.startswith("!")]
        call.budget.words.spend(len(picks) * len(files))
        picked = [f"{folder}/{name}" for name in picks for folder in files or ["."]]
        call.read(*files, *options.values(reader.reads), *picked)
        call.output = _output(call, options, script, traces.concat(map(call.content, files)) if files else call.stdin)
        if call.scope.remote:
            from .secret_stores import read_elsewhere

            read_elsewhere(call, files, script)


def _starts_with_spare_word(call: Call, options: Options) -> bool:
    """`yq eval`, or the backup suffix that BSD's sed takes as a word of its own: `sed -i ''`, `sed -i .bak`."""
    if not options.operands:
        return False
    first = options.operands[0]
    if call.name == "sed" and "" in options.values("-i -I"):
        operands_needed = 2 if options.has("-e -f") else 3
        is_suffix = first.startswith(".") and first[1:].isalnum() and not os.path.lexists(call.path(first))
        return not first or (is_suffix and len(options.operands) >= operands_needed)
    return call.name == "yq" and first in ("e", "eval", "ea", "eval-all")


def _names_subcommand(reader: Reader, operands: list[str]) -> bool:
    return bool(operands) and operands[0] in reader.in_place.split()


def _output(call: Call, options: Options, script: str, text: str) -> str:
    reader = READERS[call.name]
    if options.has(reader.decodes):
        return traces.FETCHED
    if reader.keeps_lines:
        return text
    if traces.is_fetched(text):
        return traces.FETCHED
    is_plain_grep = call.name in ("grep", "egrep") and script and set(options.names) <= {"-E", "-v"}
    if is_plain_grep and text.strip() == UNKNOWN:
        return _filtered_names(text, script, call.name == "egrep" or options.has("-E"), options.has("-v"))
    return UNKNOWN


def _filtered_names(text: str, pattern: str, extended: bool, inverted: bool) -> str:
    source = traces.sources_of(text).get(0)
    if not isinstance(source, traces.FileNames):
        return UNKNOWN
    return traces.line_standing_for(source.filtered(pattern, extended, inverted))


def _awk_program(call: Call, program: str) -> None:
    import re

    call.edit(*re.findall(r'\bprintf?\b[^;{}>]{0,200}>>?\s*"([^"]+)"', program))
    for command in re.findall(r'\bsystem\("([^"]+)"\)', program):
        call.run_bash(command, stdin="")
