"""The recipe lines that a call of `just` runs."""

from __future__ import annotations

from ...model.effects import UNKNOWN
from ...model.scripts import Script
from .just_values import Values, terms
from .justfile import NAMES, Justfile
from .steps import Step, runs_in_a_shell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .justfile import Recipe
    from .steps import Request

_VALUED = "-f --justfile -d --working-directory --set:2 --shell --color -E --dotenv-path --dotenv-filename"
_RUN_NOTHING = (
    "-n --dry-run -l --list -s --show --summary --dump --evaluate --variables --groups --fmt --init -e --edit "
    "--usage -h --help -V --version"
)


def just(request: Request) -> Iterator[Step]:
    options = request.options(_VALUED, in_order=True)
    named = options.value("-f --justfile")
    file = request.reader.file(request.path(named)) if named else request.reader.nearest_file(request.folder, *NAMES)
    if not file or options.has(_RUN_NOTHING):
        return
    words, args = list(options.operands), request.args
    given = {name: value for option, name, value in zip(args, args[1:], args[2:]) if option == "--set"}
    while words and "=" in words[0]:
        name, _, value = words.pop(0).partition("=")
        given[name] = value
    chosen_folder = options.value("-d --working-directory")
    folder = request.path(chosen_folder) if chosen_folder else ""
    yield from _Run(request, Justfile(file, request.reader), given, folder).steps(words)


class _Run:
    def __init__(self, request: Request, justfile: Justfile, given: dict[str, str], folder: str = "") -> None:
        self._request = request
        self._justfile = justfile
        self._given = given
        self._folder = folder or justfile.folder
        self._done: set[tuple[str, ...]] = set()

    def steps(self, words: list[str]) -> Iterator[Step]:
        """The words are recipes, each followed by as many arguments as it takes."""
        justfile, reader = self._justfile, self._request.reader
        marked = [name for name, recipe in justfile.recipes.items() if "default" in recipe.attributes]
        words = words or (marked or justfile.own_recipes)[:1]
        while words:
            name, _, inner = justfile.aliases.get(words[0], words[0]).partition("::")
            if module := justfile.modules.get(name):
                with reader.budget.one_level_deeper():
                    yield from _Run(self._request, Justfile(module, reader), {}).steps(inner.split() + words[1:])
            recipe = justfile.recipes.get(name)
            if recipe is None:
                return
            takes_all = any(parameter.takes_the_rest for parameter in recipe.parameters)
            end = len(words) if takes_all else 1 + len(recipe.parameters)
            yield from self._recipe(recipe, words[1:end])
            words = words[end:]

    def _recipe(self, recipe: Recipe, args: list[str]) -> Iterator[Step]:
        if (recipe.name, *args) in self._done:
            return
        self._done.add((recipe.name, *args))
        values = Values(self._request, self._justfile, self._given, recipe.excerpt, recipe.line)
        for index, parameter in enumerate(recipe.parameters):
            taken = args[index:] if parameter.takes_the_rest else args[index : index + 1]
            if taken:
                values.known[parameter.name] = " ".join(taken)
            else:
                values.known[parameter.name] = values.of(parameter.default) if parameter.default else UNKNOWN
        dependencies = recipe.dependencies
        split = dependencies.index(["&&"]) if ["&&"] in dependencies else len(dependencies)
        yield from self._dependencies(dependencies[:split], values)
        yield from self._body(recipe, values, args)
        yield from self._dependencies(dependencies[split + 1 :], values)

    def _dependencies(self, dependencies: list[list[str]], values: Values) -> Iterator[Step]:
        for tokens in dependencies:
            name, *arguments = (tokens[1:-1] if tokens[0] == "(" else tokens) or [""]
            if recipe := self._justfile.recipes.get(name):
                with self._request.reader.budget.one_level_deeper():
                    yield from self._recipe(recipe, [values.term(term) for term in terms(arguments)])

    def _body(self, recipe: Recipe, values: Values, args: list[str]) -> Iterator[Step]:
        """Each line has a shell of its own, unless the recipe is one script."""
        indent = len(recipe.body[0]) - len(recipe.body[0].lstrip())
        text = "\n".join(line[indent:] if line[:indent].isspace() else line for line in recipe.body)
        has_shebang = text.startswith("#!")
        if has_shebang and not runs_in_a_shell(text.partition("\n")[0]):
            return
        is_one_script = has_shebang or "script" in recipe.attributes
        lines = [text] if is_one_script else text.replace("\\\n", "\0").split("\n")
        variables = {"0": [recipe.name], "@": args, **self._environment(recipe, values)}
        folder, number = self._folder_of(recipe, values), recipe.line
        for line in (line.replace("\0", "\\\n") for line in lines):
            command = values.fill_in(line.lstrip(" \t@-"))
            yield Step(Script(f"the recipe `{recipe.name}`", command, list(values.used), number), folder, variables)
            number += line.count("\n") + 1

    def _environment(self, recipe: Recipe, values: Values) -> dict[str, list[str]]:
        justfile = self._justfile
        exports_all = "export" in justfile.settings
        names = [parameter.name for parameter in recipe.parameters if parameter.is_exported or exports_all]
        names += justfile.variables if exports_all else justfile.exported
        return {name: [values.variable(name)] for name in names}

    def _folder_of(self, recipe: Recipe, values: Values) -> str:
        if "no-cd" in recipe.attributes:
            return self._request.folder
        setting, attributes = self._justfile.settings.get("working-directory"), recipe.attributes
        own = []
        if "working-directory" in attributes:
            value_at = attributes.index("working-directory") + 2  # after the `:` or `(`
            own = attributes[value_at : value_at + 1]
        return self._request.path(self._folder, values.of(setting.tokens if setting else []), values.of(own))
