"""Looks a call up in a table of programs and their subcommands.

A table maps "program program" to "pattern, pattern". A pattern gives the first operands, as wildcards: `a|b` is either
word, `**` any number of words, and `$` the end. `--name` or `--name=value` must be given, and `!--name` must not.
"""

from __future__ import annotations

from itertools import product

from ...support.globs import prefix_lengths, wildcard
from ..options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..call import Call

GLOBAL_OPTIONS = (
    "-n --namespace --context --kube-context --kubeconfig --cluster --server -H --host --profile --region --output "
    "--endpoint-url --project --subscription --prefix --filter -w --workspace --registry -C --cwd --dir --stack -c "
    "--config -a --app --env --stage -l --selector -chdir --message --exclude --include -g "
    "--query --cli-read-timeout --cli-connect-timeout --request-timeout"
)
PRODUCTION = {"prod", "production", "prd"}
NOT_LIVE = {"staging", "stage", "preview", "dev", "development", "test", "testing", "sandbox", "local"}
_SETTINGS = ("ENV", "ENVIRONMENT", "STAGE", "PROFILE", "WORKSPACE", "SETTINGS_MODULE", "DOTENV_CONFIG_PATH")


class Invocation:
    def __init__(self, call: Call, valued: str = GLOBAL_OPTIONS) -> None:
        self.call = call
        self.options = Options(call.args, valued)
        self.operands = [word for word in self.options.operands if not word.startswith("+")]  # `cargo +nightly`

    def is_in(self, table: dict[str, str]) -> bool:
        rows = [row for names, row in table.items() if self.call.name in names.split()]
        return any(self._fits(pattern.split()) for row in rows for pattern in row.split(", "))

    def _fits(self, pattern: list[str]) -> bool:
        flags = [word for word in pattern if word.startswith(("-", "!"))]
        choices = [word.replace("$", "").split("|") for word in pattern if word not in flags]
        if not any(prefix_lengths(choice, [*self.operands, ""]) for choice in product(*choices)):
            return False
        required = [flag for flag in flags if not flag.startswith("!")]
        forbidden = [flag[1:] for flag in flags if flag.startswith("!")]
        return all(map(self._has, required)) and not any(map(self._has, forbidden))

    def _has(self, flag: str) -> bool:
        given = [arg.partition("=")[0] for arg in self.call.args]
        given += [form for name, value in self.options.given for form in (name, f"{name}={value}")]
        return any(wildcard(wanted, form) for wanted in flag.split("|") for form in given)

    def risk_if_listed(self, rule: str, tables: dict[str, dict[str, str]]) -> bool:
        """Raises the rule if a table lists the call. Each table stands under its reason."""
        why = next((why for why, table in tables.items() if self.is_in(table)), "")
        if why:
            self.call.risk(rule, why)
        return bool(why)

    @property
    def words(self) -> set[str]:
        """Those of its command line, and of the variables that choose an environment."""
        return words_in([self.call.name, *self.call.args, *settings(self.call)])

    @property
    def is_help_or_dry_run(self) -> bool:
        args, options = self.call.args, self.options
        asks_for_help = "help" in self.operands[:1] + self.operands[-1:] or args[-1:] in (["-h"], ["-help"])
        return (
            asks_for_help
            or options.dry_run
            or options.has("--help --preview-only --check --snapshot --generate-cli-skeleton")
            or args == ["--version"]
            or (self.call.name in ("cargo", "make", "just") and "-n" in args)
        )


def settings(call: Call) -> list[str]:
    return [call.scope.text(name) for name in call.scope.variables if name.endswith(_SETTINGS)]


def words_in(texts: Iterable[str]) -> set[str]:
    return set("".join(char if char.isalnum() else " " for char in " ".join(texts).lower()).split())


def are_named_for_tests(names: list[str]) -> bool:
    each = [words_in([name]) for name in names]
    return bool(each) and all(words & {"test", "tests", "e2e"} and words.isdisjoint(PRODUCTION) for words in each)
