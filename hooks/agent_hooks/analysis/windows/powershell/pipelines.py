"""Cmdlets that pass on, filter, convert or show what is piped to them."""

from __future__ import annotations

from ....model.effects import UNKNOWN
from ... import traces
from ..environment import variable
from . import syntax
from .dotnet import method, property_of
from .listing import Listing
from .session import made_from, source_of, text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .invocation import Invocation
    from .session import Value


def unknown(cmdlet: Invocation) -> Value:
    with cmdlet.walker.ignoring_blocks_of(cmdlet):
        for block in cmdlet.blocks:
            cmdlet.walker.for_each(cmdlet.piped or [UNKNOWN], block.body)
    return made_from(cmdlet.piped)


def show(cmdlet: Invocation) -> Value:
    """It goes past the pipeline, straight to the output."""
    traces.show(traces.concat([cmdlet.call.stdin, *cmdlet.call.args]))
    return []


def opaque(cmdlet: Invocation) -> Value:
    return [UNKNOWN]


def silent(cmdlet: Invocation) -> Value:
    return []


def pass_on(cmdlet: Invocation) -> Value:
    return cmdlet.piped


def write_output(cmdlet: Invocation) -> Value:
    return cmdlet.piped + cmdlet.bind().rest


def for_each(cmdlet: Invocation) -> Value:
    walker = cmdlet.walker
    if cmdlet.blocks:
        return [item for block in cmdlet.blocks for item in walker.for_each(cmdlet.piped, block.body)]
    given = cmdlet.bind("membername")
    name = given.text("membername").lower()
    if name in ("kill", "delete"):
        return [part for item in cmdlet.piped for part in method(walker, item, name, [given.rest])]
    return [part for item in cmdlet.piped for part in property_of(item, name, walker.session.cwd)]


def where(cmdlet: Invocation) -> Value:
    if cmdlet.blocks:
        return cmdlet.walker.where(cmdlet.piped, cmdlet.blocks[0].body)
    given = cmdlet.bind("property value")  # `Where-Object Name -like *.pyc`
    condition: syntax.Node = syntax.Member(syntax.Variable("_"), syntax.Text(given.text("property")))
    if given.unknown:
        values = syntax.Series([syntax.Text(text) for text in given.texts("value")])
        condition = syntax.Operation(condition, [(f"-{given.unknown[0]}", values)])
    return cmdlet.walker.where(cmdlet.piped, condition)


def select(cmdlet: Invocation) -> Value:
    given = cmdlet.bind("property", "expandproperty first last skip skiplast index")
    items = cmdlet.piped
    if given.has("first last skip skiplast index"):
        items = [source.narrowed() if isinstance(source := source_of(item), Listing) else item for item in items]
    if name := given.text("expandproperty").lower():
        return [part for item in items for part in property_of(item, name, cmdlet.call.scope.cwd)]
    return items


def to_json(cmdlet: Invocation) -> Value:
    return [as_json(cmdlet.piped or cmdlet.bind("inputobject", "depth").value("inputobject"), cmdlet)]


def as_json(value: Value, cmdlet: Invocation) -> str:
    """Near enough to show the user what is sent."""
    pieces = []
    for item in value:
        if isinstance(item, dict):
            entries = [traces.concat([f'"{key}":', as_json(entry, cmdlet)]) for key, entry in item.items()]
            pieces.append(traces.concat(["{", traces.concat(entries, ","), "}"]))
        else:
            pieces.append(text_of(['"', item, '"'], ""))
    cmdlet.call.budget.characters.spend(sum(map(len, pieces)) + 32)
    return traces.concat(pieces, ",")


def set_variable(cmdlet: Invocation) -> Value:
    given = cmdlet.bind("name value", "scope option")
    cmdlet.walker.session.assign(given.text("name").lower(), given.value("value"))
    return []


def unique_name(cmdlet: Invocation) -> Value:
    name = f"tmp{cmdlet.call.disk.new_number()}"
    if cmdlet.name == "new-temporaryfile":
        return [f"{variable(cmdlet.call.scope, 'TEMP')}/{name}.tmp"]
    return cmdlet.piped or [name]
