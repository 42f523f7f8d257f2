"""All that `flows` does differently on Linux, macOS and Windows."""

import errno
import glob
import io
import os
import re
import signal
import stat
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


class _WindowsPipe(io.FileIO):
    """A pipe that we write to. Windows reports that its reader has gone as an invalid argument."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, "The pipe is closed") from None
            raise


def report_closed_pipe_as_on_posix() -> None:
    """Make standard output raise `BrokenPipeError` when its reader, such as `head`, has gone."""
    if sys.platform == "win32" and stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode):
        pipe = _WindowsPipe(sys.stdout.fileno(), "w", closefd=False)
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(pipe), encoding="utf-8")


def command_line() -> list[str]:
    """Return our arguments. A Windows shell leaves `~` and `*.csv` for the program to expand."""
    return expand_paths(sys.argv[1:]) if sys.platform == "win32" else sys.argv[1:]


def expand_paths(arguments: list[str]) -> list[str]:
    """Expand a leading `~`, and the `*` and `?` of `import`, which alone takes many files.

    Windows allows neither `*` nor `?` in a name. It does allow brackets, so they stay as typed.
    """
    expanded = []
    for typed in arguments:
        argument = os.path.expanduser(typed) if re.match(r"~($|[/\\])", typed) else typed
        if arguments[0] == "import" and re.search("[*?]", argument):
            expanded += sorted(glob.glob(argument.replace("[", "[[]"))) or [argument]
        else:
            expanded.append(argument)
    return expanded


def is_held_by_a_program(error: BaseException) -> bool:
    """Whether Windows may have refused a file because another program has it open."""
    return sys.platform == "win32" and isinstance(error, PermissionError)


def program_word(path: Path) -> str:
    """Write a program's path as the first word of a command in the user's shell."""
    return f"& {shell_word(path)}" if sys.platform == "win32" else shell_word(path)


def make_private(path: Path) -> None:
    """Let only this user into a file, or a folder and all that is in it."""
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
    # Windows opens a file by its own list alone, and only new files inherit the folder's.
    for inside in path.glob("*"):
        try:
            make_private(inside)
        except win32api.error:
            if inside.exists():  # a running server's files come and go
                raise
