"""Programs that format or wipe a disk."""

from __future__ import annotations

from ...model.effects import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

# These erase only when given one of their words; any other program here always does.
_ERASING_WORDS = {
    "wipefs": "-a --all -o --offset -af -fa",
    "sgdisk": "-Z -z -o -d --zap-all --zap --clear --delete",
    "parted": "mklabel mktable mkpart rm",
    "cryptsetup": "luksFormat erase luksErase",
    "diskutil": "eraseDisk eraseVolume zeroDisk randomDisk secureErase partitionDisk reformat deleteVolume "
    "deleteContainer",
    "nvme": "format sanitize",
    "hdparm": "--security-erase --security-erase-enhanced",
    "mdadm": "--create -C --zero-superblock",
    "badblocks": "-w -wsv -svw",
    "zpool": "destroy",
    "zfs": "destroy",
}


def _erases(call: Call) -> bool:
    if call.options().has("-h -l --list -n --no-act --dump --test"):
        return False
    return call.name not in _ERASING_WORDS or any(word in call.args for word in _ERASING_WORDS[call.name].split())


def wipe(call: Call) -> None:
    on_device = any(arg.startswith(("/dev/", "disk", UNKNOWN)) for arg in call.args)  # an image file is just a file
    if on_device and _erases(call):
        call.risk("delete.disk", "it wipes or formats a disk")


def remove_volume(call: Call) -> None:
    if _erases(call):
        call.risk("delete.disk", "it destroys a storage volume")
