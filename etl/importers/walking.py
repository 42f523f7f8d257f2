"""Finding the files to import: those named, and those in folders and zip archives."""

import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from etl.errors import EtlError
from etl.importers import files
from etl.importers.found import RefusedError, UnrelatedError
from etl.importers.reader import main_file_of

_SIGNS_OF_A_DOCUMENT = {"[Content_Types].xml", "mimetype", "META-INF/MANIFEST.MF"}


@dataclass(frozen=True)
class Input:
    path: Path
    name: str
    """As the user knows it. For a zip archive's member, the archive's path and then its own."""
    is_named: bool
    """It was given by name, and not found in a folder."""
    problem: EtlError | None = None


def walk(paths: Iterable[Path], unzipped: ExitStack) -> list[Input]:
    """Each file once. Zip archives are unpacked to folders that last as long as `unzipped`."""
    found: dict[Path, Input] = {}
    for path in sorted(paths, key=lambda path: not path.is_dir()):
        for file in _inside(path) if path.is_dir() else [path]:
            found[file.resolve()] = Input(file, str(file), file == path)
    inputs = {}
    for one in found.values():
        for each in map(_as_main_file, _unpacked(one, unzipped)):
            inputs[each.name] = each
    return sorted(inputs.values(), key=lambda one: one.name)


def _as_main_file(one: Input) -> Input:
    main_file = main_file_of(one.path)
    if main_file == one.path:
        return one
    return replace(one, path=main_file, name=one.name.removesuffix(one.path.name) + main_file.name)


def _unpacked(one: Input, unzipped: ExitStack) -> list[Input]:
    if not _is_zip(one.path):
        return [one]
    try:
        with files.open_zip(one.path) as archive:
            if _SIGNS_OF_A_DOCUMENT.intersection(archive.namelist()):
                return [one]
            folder = Path(unzipped.enter_context(TemporaryDirectory(prefix="shotbase-")))
            archive.extractall(folder)
    except RefusedError as error:
        return [replace(one, problem=UnrelatedError(str(error)))]
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        return [replace(one, problem=UnrelatedError(f"it cannot be unzipped ({error})"))]
    members = [Input(f, f"{one.name}/{f.relative_to(folder)}", False) for f in _inside(folder)]
    return members or [replace(one, problem=UnrelatedError("a zip file with no files in it"))]


def _is_zip(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(4) == files.ZIP_START
    return False


def _inside(folder: Path) -> Iterator[Path]:
    names = {path.name for path in folder.iterdir()}
    if {"home.json", "archive"} <= names:
        names = {"archive"}
    elif "catalogue" in names or (folder.name == "archive" and names & {"matches", "leagues"}):
        names -= {"catalogue", "rejected", "damaged", "imports", "withdrawn"}
    for path in (folder / name for name in names if not name.startswith(".")):
        if not path.is_dir():
            yield path
        elif not path.is_symlink():
            yield from _inside(path)
