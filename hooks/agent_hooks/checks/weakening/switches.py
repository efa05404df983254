"""Lines around a check, in a script or a CI file, that disarm it or ask less of it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from .command_files import CheckRun, Line, ScriptEdit
from .findings import CONFIG, SCRIPT, Weakening
from .settings_files import settings_in

_CI_SWITCH = (
    r"(?:continue-on-error|allow_failure|ignore_error): *true|allow_failures:|\bif: *(?:\$\{\{ *)?false|when: *never"
    r"|^ +\w{0,40}(?:SKIP\w{0,40}TESTS?|TESTS?\w{0,40}SKIP)\w{0,40}: (?!.?(?:0|false))"
)
_SCRIPT_SWITCH = r"^(?:\t@?)?exit 0$|^set \+e$|ignore_errors? *[:=] *[tT]rue"
_SET_E = re.compile(r"set -\w*e")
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
    added_texts = Counter(line.text.strip() for line in lines) - old_texts
    old_neighbours = {(first.text, second.text) for first, second in zip(script.old_lines, script.old_lines[1:])}
    switch = re.compile(_CI_SWITCH if script.kind == CONFIG else _SCRIPT_SWITCH)
    switches = [at for at, line in enumerate(lines) if line.text.strip() in added_texts and switch.search(line.text)]
    for index in switches[:_MOST_SWITCHES]:
        line = lines[index]
        if (lines[index - 1].text, line.text) in old_neighbours:
            continue  # this one was there before, and another like it is the new one
        if script.kind == SCRIPT:
            disarms = _disarms_script(script, line, kept)
        else:
            disarms = "allow_failures" in line.text or _is_old_check(script, _yaml_item(lines, index), kept, old_texts)
        if disarms:
            yield script.finding(line.number, f"`{line.text.strip(' -')}` disarms a check")
    yield from _dropped_set_e(script, kept)


def _disarms_script(script: ScriptEdit, switch: Line, kept: list[CheckRun]) -> bool:
    is_in_recipe = switch.text.startswith("\t")
    is_made_up_for = switch.text == "set +e" and _reads_exit_codes(script)
    return not is_in_recipe and not is_made_up_for and any(run.line > switch.number for run in kept)


def _is_old_check(script: ScriptEdit, step: list[Line], kept: list[CheckRun], old_texts: Counter[str]) -> bool:
    """Whether a step or a job of a CI file was there before, and is named as a check or runs one."""
    old_names = [line.text for line in step[:2] if line.text.strip() in old_texts]
    if any(re.search(_NAME_OF_A_CHECK, name) for name in old_names):
        return True
    runs = [run for run in kept if step[0].number <= run.line <= step[-1].number]
    return any(run.text.strip() in old_texts or script.dropped for run in runs)


def _dropped_set_e(script: ScriptEdit, kept: list[CheckRun]) -> Iterator[Weakening]:
    before = [line for line in script.old_lines if _SET_E.match(line.text)]
    if not (before and kept) or any(_SET_E.match(line.text) for line in script.new_lines):
        return
    is_last_command = kept[0].line >= script.new_lines[-1].number  # so its exit code is the script's
    if not is_last_command and not _reads_exit_codes(script):
        yield script.finding(before[0].number, f"without `set -e`, a failure of `{kept[0].tool}` is ignored")


def _reads_exit_codes(script: ScriptEdit) -> bool:
    return "$?" in (script.edit.after or "")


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
    if not floors:
        return
    for line in script.new_lines:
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
