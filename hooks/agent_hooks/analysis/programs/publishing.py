"""Publishing a package or an image."""

from __future__ import annotations

from ..web import host_of, is_loopback
from .tables import GLOBAL_OPTIONS, Invocation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_PUBLISHES = {
    "npm pnpm yarn bun lerna": "publish|unpublish|deprecate, npm|run publish, dist-tag add|rm",
    "cargo": "publish|yank",
    "poetry uv hatch flit pdm changeset vsce ovsx jsr deno": "publish",
    "twine hf huggingface-cli": "upload",
    "semantic-release": "**",
    "goreleaser": "release !--skip-publish|--skip=*publish*",
    "gem": "push|yank",
    "pod": "trunk push|delete",
    "dart flutter": "pub publish",
    "mix": "hex.publish",
    "docker podman nerdctl helm": "push, image|compose push",
    "docker": "--push",
    "dotnet": "nuget push|delete",
    "mvn mvnw": "** deploy",
    "gradle gradlew": "** publish",
}


def match(call: Call) -> bool:
    invocation = Invocation(call, f"{GLOBAL_OPTIONS} -m -f --file")
    if invocation.is_help_or_dry_run or not invocation.is_in(_PUBLISHES):
        return False
    if not any(is_loopback(host_of(arg)) for arg in call.args):  # a registry on this machine
        action = " ".join([call.name, *invocation.operands[:1]])
        call.send("outbound.publish", action, "the package registry", call.args)
    return True
