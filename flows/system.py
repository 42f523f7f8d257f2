"""All that `flows` does differently on Linux, macOS and Windows."""

import errno
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

from warehouse.system import shell_word


def stop_as_on_ctrl_c() -> None:
    """Make a service manager's stop, or Ctrl-Break, clean up as Ctrl-C does."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.default_int_handler)


def out_of_reach_of_ctrl_c() -> dict[str, Any]:
    """Return the options of `Popen` for a child that must outlast our own clean-up."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def is_closed_pipe(error: BaseException) -> bool:
    """Whether the reader of our output has gone. Windows calls that an invalid argument."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.filename is None:
        return error.errno in (errno.EINVAL, errno.EPIPE)
    return isinstance(error, BrokenPipeError)


def is_held_by_a_program(error: BaseException) -> bool:
    """Whether Windows may have refused a file because another program has it open."""
    return sys.platform == "win32" and isinstance(error, PermissionError)


def program_word(path: Path) -> str:
    """Write a program's path as the first word of a command in the user's shell."""
    return f"& {shell_word(path)}" if sys.platform == "win32" else shell_word(path)


def make_private(path: Path) -> None:
    """Let only this user into a file, or a folder and all that is made in it."""
    if sys.platform != "win32":
        path.chmod(0o700 if path.is_dir() else 0o600)
        return
    import ntsecuritycon
    import win32api
    import win32security as security

    token = security.OpenProcessToken(win32api.GetCurrentProcess(), security.TOKEN_QUERY)
    user, _ = security.GetTokenInformation(token, security.TokenUser)
    inherited = security.OBJECT_INHERIT_ACE | security.CONTAINER_INHERIT_ACE if path.is_dir() else 0
    allowed = security.ACL()
    allowed.AddAccessAllowedAceEx(
        security.ACL_REVISION, inherited, ntsecuritycon.FILE_ALL_ACCESS, user
    )
    descriptor = security.SECURITY_DESCRIPTOR()
    descriptor.SetSecurityDescriptorDacl(True, allowed, False)
    # A protected list takes nothing from the folder above.
    descriptor.SetSecurityDescriptorControl(security.SE_DACL_PROTECTED, security.SE_DACL_PROTECTED)
    security.SetFileSecurity(str(path), security.DACL_SECURITY_INFORMATION, descriptor)
