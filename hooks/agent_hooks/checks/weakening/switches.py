"""Lines around a check, in a script or a CI file, that disarm it or ask less of it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from .command_files import Line, ScriptEdit
from .records import CONFIG, SCRIPT, Weakening
from .settings_files import settings_in

_SWITCHED_OFF = (
    r"(?:continue-on-error|allow_failure|ignore_error): *true|allow_failures:|\bif: *(?:\$\{\{ *)?false|when: *never"
    r"|^ +\w{0,40}(?:SKIP\w{0,40}TESTS?|TESTS?\w{0,40}SKIP)\w{0,40}: (?!.?(?:0|false))"
)
_COVERAGE_FLOOR = (
    r"(?i)\b(\w{0,30}(?:(?:min|threshold)\w{0,20}cov|cov\w{0,20}(?:min|threshold))\w{0,30})"
    r" ?[:=?]{1,2} ?.?(\b\d+(?:\.\d+)?)"
)
_NAME_OF_A_CHECK = r"(?i)^(?:[ -]*name: *.?| *)(?:run )?(?:unit |integration |e2e )?(?:tests?|lint|type.?check)\b"
_MOST_SWITCHES = 100


def added_switches(script: ScriptEdit) -> Iterator[Weakening]:
    """Lines that disarm a check which was there before."""
    lines = script.new_lines
    old_tools = {run.tool for run in script.old_runs}
    kept = [run for run in script.new_runs if run.tool in old_tools]
    old_texts = Counter(line.text.strip() for line in script.old_lines)
    new_texts = Counter(line.text.strip() for line in lines)
    grown = new_texts - old_texts
    old_pairs = {(first.text, second.text) for first, second in zip(script.old_lines, script.old_lines[1:])}
    switch = re.compile(
        _SWITCHED_OFF if script.kind == CONFIG else r"^(?:\t@?)?exit 0$|^set \+e$|ignore_errors? *[:=] *[tT]rue"
    )
    switches = [index for index, line in enumerate(lines) if line.text.strip() in grown and switch.search(line.text)]
    for index in switches[:_MOST_SWITCHES]:
        line = lines[index]
        if (lines[index - 1].text, line.text) in old_pairs:
            continue
        if script.kind == SCRIPT:
            passes_it_on = line.text == "set +e" and "$?" in (script.edit.after or "")
            disarms = (
                not line.text.startswith("\t") and not passes_it_on and any(run.line > line.number for run in kept)
            )
        else:
            item = _yaml_item(lines, index)
            names = [each.text for each in item[:2] if each.text.strip() in old_texts]
            is_named_a_check = any(re.search(_NAME_OF_A_CHECK, name) for name in names)
            runs = [run for run in kept if item[0].number <= run.line <= item[-1].number]
            is_new = all(run.text.strip() not in old_texts for run in runs) and not script.dropped
            disarms = is_named_a_check or bool(runs and not is_new) or "allow_failures" in line.text
        if disarms:
            yield script.finding(line.number, f"`{line.text.strip(' -')}` disarms a check")
    old_modes, new_modes = (
        [line for line in side if re.match(r"set -\w*e", line.text)] for side in (script.old_lines, lines)
    )
    if (
        old_modes
        and not new_modes
        and kept
        and kept[0].line < lines[-1].number
        and "$?" not in (script.edit.after or "")
    ):
        yield script.finding(old_modes[0].number, f"without `set -e`, a failure of `{kept[0].tool}` is ignored")


def _yaml_item(lines: list[Line], index: int) -> list[Line]:
    """The lines of the step or the job that has this key, or has it in its `env`."""

    def indent(at: int, filler: str = " ") -> int:
        return len(lines[at].text) - len(lines[at].text.lstrip(filler))

    depth = indent(index, " -")
    first = next((at for at in range(index, -1, -1) if indent(at) < depth), 0)
    if first < index and lines[first].text.strip() == "env:":
        return _yaml_item(lines, first)
    end = next((at for at in range(index + 1, len(lines)) if indent(at) < depth), len(lines))
    return lines[first:end]


def lowered_floors(script: ScriptEdit) -> Iterator[Weakening]:
    floors = {name: value for line in script.old_lines for name, value in re.findall(_COVERAGE_FLOOR, line.text)}
    for line in script.new_lines if floors else ():
        for name, value in re.findall(_COVERAGE_FLOOR, line.text):
            if float(value) < float(floors.get(name, 0)) and line.text not in (script.edit.before or ""):
                yield script.finding(line.number, f"`{name}` is lowered from {floors[name]} to {value}")


def narrowed_matrices(script: ScriptEdit) -> Iterator[Weakening]:
    """Versions do not count: projects drop old ones all the time."""
    if script.kind != CONFIG or not script.new_runs:
        return
    before, after = (
        {(each.key, each.value): each.line for each in settings_in(script.edit.path, text or "") or []}
        for text in (script.edit.before, script.edit.after)
    )
    kept_keys = {key for key, _ in after} - {key for key, _ in after.keys() - before.keys()}
    for (key, value), line in before.items():
        is_variant = re.search(r"test[^.]*\.strategy\.matrix\.[\w-]+$|e2e[^.]*\.strategy\.matrix\.[\w-]+$", key)
        if is_variant and key in kept_keys and (key, value) not in after and not re.search(r"\d", value):
            yield script.finding(line, f"the tests no longer run on {value}")
