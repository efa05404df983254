"""Phones, simulators and boards: wiping an app or the whole device."""

from __future__ import annotations

from .. import traces
from .tables import Invocation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_WIPES = {
    "it wipes an app and its data from a device": {
        "adb": "uninstall !-k, shell ** pm|package clear !--cache-only, shell ** pm|package uninstall !-k",
        "devicectl": "device uninstall",
        "ideviceinstaller": "uninstall, -U|--uninstall",
    },
    "it wipes a device, or files on it": {
        "adb": "shell ** rm ** /sdcard*|/storage*|/data/data*|/data/user* -r|-R, shell ** --wipe_data",
        "fastboot": "erase|format|format:*|flash|flashall|update, -w, flashing|oem unlock|lock",
        "emulator": "-wipe-data",
        "avdmanager": "delete",
        "simctl": "erase|delete",
        "esptool esptool.py idf.py": "** erase_flash|erase-flash",
        "nrfjprog": "--eraseall|--recover",
    },
}
_ONLY_TIDIES = {"simctl": "delete unavailable"}


def match(call: Call) -> bool:
    if call.name == "adb":  # `adb shell` joins its arguments, so quotes make no difference
        call.args = [word for arg in call.args for word in traces.words(arg)]
    invocation = Invocation(call, "-s -t -H -P" if call.name == "adb" else "")
    if invocation.is_help_or_dry_run or invocation.is_in(_ONLY_TIDIES) or _is_on_an_emulator(invocation):
        return False
    return invocation.risk_if_listed("system.change", _WIPES)


def _is_on_an_emulator(invocation: Invocation) -> bool:
    serial = invocation.options.value("-s") or invocation.call.scope.text("ANDROID_SERIAL")
    return invocation.call.name == "adb" and (serial.startswith("emulator-") or invocation.call.args[:1] == ["-e"])
