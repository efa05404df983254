"""Changes to the machine itself: power, accounts, schedules, the firewall, snapshots."""

from __future__ import annotations

from .. import traces
from .tables import Invocation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_VITAL = "|".join(
    f"{name}|{name}.service"
    for name in "ssh sshd NetworkManager networking systemd-* dbus gdm gdm3 sddm lightdm firewalld ufw".split()
)
_CHANGES = {
    "it shuts down or restarts the machine": {
        "shutdown": "!-c|-k|-a|--show",
        "reboot halt poweroff": "**",
        "init telinit": "0|1|6",
        "systemctl": "reboot|poweroff|halt|kexec|suspend|hibernate|isolate|rescue|emergency",
        "launchctl": "reboot",
        "loginctl": "terminate-*|kill-*",
    },
    "it cuts off the network, the desktop or remote access": {
        "systemctl": f"stop|disable|mask ** {_VITAL}, restart gdm*|sddm*|lightdm*|dbus*",
        "service": f"{_VITAL} stop",
        "ip": "link set ** down, route|addr flush, route del|delete default",
        "ifconfig": "?* down",
        "nmcli": "networking off, con|connection delete",
    },
    "it deletes scheduled jobs": {"crontab": "-r", "schtasks": "-delete"},
    "it deletes an account, or changes how one logs in": {
        "userdel deluser groupdel": "?*",
        "passwd": "!-S|--status",
        "chpasswd": "**",
        "chsh": "-s|--shell",
        "usermod": "-G|--groups !-a|--append, -L|--lock",
        "dscl": "-delete|-passwd",
        "sysadminctl": "-deleteUser",
        "net": "user -delete",
        "security": "delete-keychain login*|*/login*",
    },
    "it turns off the firewall or another protection, or drops its rules": {
        "iptables ip6tables": "-F|--flush, ** DROP -P|--policy",
        "nft": "flush ruleset",
        "ufw": "disable|reset",
        "pfctl": "-d|-F",
        "netsh": "advfirewall reset, advfirewall set ** off",
        "setenforce": "0|Permissive|permissive",
        "csrutil": "disable",
        "spctl": "--master-disable|--global-disable",
    },
    "it deletes snapshots or backups of the system": {
        "tmutil": "delete|deletelocalsnapshots|thinlocalsnapshots|disable",
        "timeshift": "--delete|--delete-all",
        "snapper": "** delete|rm",
        "btrfs": "sub* del*",
        "vssadmin wbadmin": "delete",
    },
    "it empties the trash": {"osascript": "** *Finder*empty*trash*"},
    "it deletes a WSL distribution and every file in it": {"wslconfig": "-u|-unregister"},
    "it deletes or resets settings of the system": {
        "reg": "delete, add HKLM*|HKEY_LOCAL_MACHINE*",
        "setx": "** PATH|Path|path ?*",  # setx cuts the value off at 1,024 characters
        "bcdedit": "-set|-delete|-deletevalue",
        "tccutil": "reset ?* $",
        "defaults": "delete com.apple.*|NSGlobalDomain $",
    },
}
_WINDOWS_PROGRAMS = ("shutdown", "schtasks", "net", "netsh", "reg", "bcdedit", "wslconfig", "vssadmin", "wbadmin")


class OldCrontab(traces.Source):
    def on_read_by(self, call: Call) -> None:
        from .filters import filter_options, mark_output

        if filter_options(call):
            mark_output(call, self)


def match(call: Call) -> bool:
    if call.name in _WINDOWS_PROGRAMS:  # `/S`, or `//S` in Git Bash, is `-s`
        call.args = [f"-{arg.lstrip('/')}".lower() if arg.startswith("/") else arg for arg in call.args]
    invocation = Invocation(call, "-u" if call.name == "crontab" else "")
    halts = call.name == "shutdown" and "-h" in call.args  # to any other program, that asks for help
    if (invocation.is_help_or_dry_run and not halts) or "-?" in call.args:
        return False
    if invocation.risk_if_listed("system.change", _CHANGES):
        return True
    if call.name == "crontab":
        _crontab(invocation)
    return False


def _crontab(invocation: Invocation) -> None:
    """It has no way to add a job: what it is given replaces them all."""
    call, options = invocation.call, invocation.options
    if options.has("-l"):
        call.output = traces.line_standing_for(OldCrontab())
    elif not options.has("-e -T -n -V"):
        sources = traces.sources_of(call.content(options.operand(0) or "-")).values()
        if not any(isinstance(source, OldCrontab) for source in sources):
            call.risk("system.change", "it replaces the whole crontab, and does not start from `crontab -l`")
