"""Finding what there is to import: the files that are named, and those in folders and zips."""

import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from etl.errors import EtlError
from etl.importers.contents import Contents
from etl.importers.errors import RefusedError, UnrelatedError
from etl.importers.formats.recognition import ZIP_START
from etl.importers.formats.unpacking import open_zip
from etl.importers.intake.file_reader import read_file
from etl.importers.intake.file_sets import main_file_of
from etl.importers.intake.other_home import OtherArchive, archive_in

_SIGNS_OF_A_DOCUMENT = {"[Content_Types].xml", "mimetype", "META-INF/MANIFEST.MF"}
"""A zip with one of these is a workbook or the like, and not a collection of files."""


@dataclass(frozen=True)
class Input:
    """One file, which is imported whole or not at all."""

    name: str
    """Its path as the user knows it. For a zip's member, the zip's path and then its own."""
    read: Callable[[], list[Contents]]
    is_named: bool = False
    """It was given by name, and not found in a folder."""


def find_inputs(paths: Iterable[Path], season: int | None, cleanup: ExitStack) -> list[Input]:
    """Return each file once, in the order of names.

    `season` is the user's --season. Zips are unpacked to folders that `cleanup` removes.
    """
    found: dict[Path, tuple[Path, bool]] = {}
    for path in sorted(paths, key=Path.is_file):  # so that a file that is also named counts so
        for inside in _walk(path):
            found[inside.resolve()] = inside, inside == path
    inputs: dict[str, Input] = {}
    for path, is_named in found.values():
        if _is_zip_of_files(path):
            more = _inputs_in_zip(path, is_named, season, cleanup)
        else:
            more = _inputs_at(path, str(path), is_named, season)
        inputs |= {one.name: one for one in more}
    return [inputs[name] for name in sorted(inputs)]


def _walk(path: Path) -> Iterator[Path]:
    """Yield the files at or below a path. Another home's archive is yielded as its folder."""
    if not path.is_dir():
        yield path
    elif archive := archive_in(path):
        yield archive
    else:
        for inside in path.iterdir():
            is_link_to_a_folder = inside.is_symlink() and inside.is_dir()
            if not inside.name.startswith(".") and not is_link_to_a_folder:
                yield from _walk(inside)


def _inputs_at(path: Path, name: str, is_named: bool, season: int | None) -> list[Input]:
    """Return the input for a file, or those for the files in use in an archive."""
    if path.is_dir():
        try:
            readers = OtherArchive(path).readers()
        except EtlError as error:
            return [_unreadable(name, RefusedError(str(error)), is_named)]
        return [Input(f"{name}/{file}", read) for file, read in readers.items()]
    main_file = main_file_of(path)
    name = name.removesuffix(path.name) + main_file.name
    return [Input(name, partial(read_file, main_file, season), is_named)]


def _is_zip_of_files(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                if file.read(len(ZIP_START)) != ZIP_START:
                    return False
            with suppress(zipfile.BadZipFile, ValueError), zipfile.ZipFile(path) as opened:
                return _SIGNS_OF_A_DOCUMENT.isdisjoint(opened.namelist())
            return True
    return False


def _inputs_in_zip(
    path: Path, is_named: bool, season: int | None, cleanup: ExitStack
) -> list[Input]:
    folder = Path(cleanup.enter_context(TemporaryDirectory(prefix="shotbase-")))
    try:
        with open_zip(path) as opened:
            opened.extractall(folder)
    except RefusedError as error:
        return [_unreadable(str(path), UnrelatedError(str(error)), is_named)]
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        return [
            _unreadable(str(path), UnrelatedError(f"it cannot be unzipped ({error})"), is_named)
        ]
    inputs = []
    for member in _walk(folder):
        inputs += _inputs_at(member, str(path / member.relative_to(folder)), False, season)
    if not inputs:
        return [_unreadable(str(path), UnrelatedError("a zip file with no files in it"), is_named)]
    return inputs


def _unreadable(name: str, error: EtlError, is_named: bool) -> Input:
    def read() -> list[Contents]:
        raise error

    return Input(name, read, is_named)
