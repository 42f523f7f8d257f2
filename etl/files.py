"""Writing a file so that a crash leaves the old one or the new one, never a part."""

from collections.abc import Iterable
from pathlib import Path

from etl import system

DRAFT_ENDING = ".part"


def write_atomically(path: Path, content: bytes | Iterable[bytes], *, durable: bool = True) -> None:
    """Write the file whole or not at all.

    With `durable`, also wait until it is on the disk, so that it outlives a power cut.
    """
    draft = path.with_name(path.name + DRAFT_ENDING)
    if not path.parent.is_dir():
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("wb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
            if durable:
                file.flush()
                system.sync_descriptor(file.fileno())
        system.replace(draft, path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
    if durable:
        system.sync(path.parent)
