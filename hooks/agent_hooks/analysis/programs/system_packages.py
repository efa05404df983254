"""Overriding or removing the packages that the operating system itself depends on."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_VITAL = "python3|python|python3.?|python3.??|systemd|libc6|glibc|sudo|openssh-server|linux-image*|*-desktop|coreutils"
_VITAL_PATTERNS = ("python*", "python3*", "python3-*", "python3.*", "linux-*", "lib*")  # apt and dnf expand these
_REMOVES = {"apt apt-get dnf yum": "remove|purge|erase|autoremove !-s|--simulate"}
_CHANGES = {
    "it removes or replaces packages that the system needs": {
        "apt apt-get dnf yum": f"remove|purge|erase|autoremove ** {_VITAL} !-s|--simulate"
        ", dist-upgrade|full-upgrade !-s, --allow-remove-essential",
        "pacman": "-Rdd|-Rcns|-Rsc",
        "dpkg": "--force-all|--force-depends|--force-remove-essential",
        "rpm": "-e|--erase --nodeps",
        "do-release-upgrade": "!-c",
    },
    "it removes a package along with its data, or one that others need": {
        "brew": "uninstall|remove|rm --zap|--ignore-dependencies, bundle cleanup --force",
    },
}
_OVERRIDES = "it overrides the packages of the system's own Python; use a virtual environment"


def match(call: Call) -> bool:
    if call.name == "uv":
        pip(call)
        return False
    from .tables import Invocation

    invocation = Invocation(call, "")
    if invocation.is_help_or_dry_run:
        return False
    if invocation.is_in(_REMOVES) and any(word in _VITAL_PATTERNS for word in invocation.operands):
        call.risk("system.change", "its pattern takes in packages that the system needs")
        return True
    return invocation.risk_if_listed("system.change", _CHANGES)


def pip(call: Call) -> None:
    options = call.options()
    words = options.operands
    is_switched_on = call.scope.text("PIP_BREAK_SYSTEM_PACKAGES").lower() not in ("", "0", "false", "no")
    overrides = is_switched_on or options.has("--break-system-packages") or "SUDO_UID" in call.scope.variables
    goes_elsewhere = options.dry_run or options.has("-t --target --prefix --root") or _is_in_a_venv(call)
    changes = "install" in words or "uninstall" in words
    sets_for_good = "set" in words and any(word.endswith(".break-system-packages") for word in words)
    if (changes and overrides and not goes_elsewhere) or (sets_for_good and words[-1].lower() not in ("0", "false")):
        call.risk("system.change", _OVERRIDES)


def _is_in_a_venv(call: Call) -> bool:
    """By the command as written, since `.venv/bin/python -m pip` arrives here as `pip`."""
    return "env/bin/" in call.origin.source
