"""Programs that show, filter or rewrite the files named on their command line: one row each."""

from __future__ import annotations

from ...effects import FETCHED, UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call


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
    "sed gsed": Reader("-i? -l", script="-e --expression -f --file", in_place="-i --in-place"),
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
    options = call.options(reader.valued)
    files = options.operands
    first = files[0] if files else None
    # BSD's `sed -i ''` and `yq eval` put a word before the script.
    if (first == "" and options.has("-i")) or (call.name == "yq" and first in ("e", "eval", "ea", "eval-all")):
        files = files[1:]
    script = files.pop(0) if files and reader.script and not options.has(reader.script) else ""
    if call.name.endswith("awk") and ("system" in script or '"' in script.partition(">")[2]):
        _awk_program(call, script)
    call.write(*options.values(reader.writes), content=FETCHED if options.has(reader.decodes) else UNKNOWN)
    rewrites = reader.in_place == "always" or options.has(reader.in_place) or _names_subcommand(reader, files)
    if options.has(reader.quiet) or (call.muted and not rewrites and not options.has(reader.writes)):
        call.affect("probe", files)
        if files and options.has("-l --files-with-matches"):
            call.output = "".join(f"{file}/{UNKNOWN}\n" if call.is_folder(file) else f"{file}\n" for file in files)
        return
    if rewrites:
        call.write(*files)
        return
    picked = [f"{folder}/{name}" for name in options.values(reader.names) for folder in files or ["."]]
    call.read(*files, *options.values(reader.reads), *(name for name in picked if "/!" not in name))
    text = "".join(map(call.content, files)) if files else call.stdin
    if options.has(reader.decodes) or (FETCHED in text and not reader.keeps_lines):
        call.output = FETCHED
    elif reader.keeps_lines:
        call.output = text
    elif call.name in ("grep", "egrep") and script and (search := call.walker.searches.get(text.strip())):
        extended = call.name == "egrep" or options.has("-E")
        if not any(name not in ("-E", "-v") for name, _ in options.given):
            call.output = search.filtered(script, extended, inverted=options.has("-v")) + "\n"


def _names_subcommand(reader: Reader, operands: list[str]) -> bool:
    return bool(operands) and operands[0] in reader.in_place.split()


def _awk_program(call: Call, program: str) -> None:
    import re

    call.write(*re.findall(r'\bprintf?\b[^;{}>]{0,200}>>?\s*"([^"]+)"', program))
    for command in re.findall(r'\bsystem\("([^"]+)"\)', program):
        call.run_script(command, stdin="")
