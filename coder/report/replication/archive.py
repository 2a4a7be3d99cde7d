"""A package's zip. One that is read may have been made by anyone, so nothing is ever unpacked."""

import csv
import hashlib
import io
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Literal
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from pydantic import BaseModel

from coder.errors import CoderError
from coder.exchange.files import limits
from coder.exchange.files.archives import read_member
from coder.exchange.files.reading import unreadable
from coder.exchange.files.yaml_file import validate
from coder.exchange.tables.formulas import unguard
from coder.json_types import Json

WHAT = "a replication package"
MANIFEST = "manifest.json"
CHECKSUMS = "SHA256SUMS"
FORMAT_VERSION = 1
_MOST_FILES = 200_000
_MOST_COMPRESSION = 500
"""Past `limits.MARKUP`, a package may unpack to this many times its size. Texts reach about 10."""
_CHECKSUM = re.compile(r"([0-9a-f]{64}) [ *](.+)")
_LEFT_BY_A_SYSTEM = re.compile(r"__MACOSX/.*|(.*/)?(\.DS_Store|Thumbs\.db)")


class Manifest(BaseModel):
    format: Literal["coder replication package"]
    format_version: int
    coder_version: str
    figures: list[str]
    """The paths of their files."""


def add_files(archive: ZipFile, folder: Path) -> None:
    """Add the files that a folder has and the zip lacks."""
    present = set(archive.namelist())
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        if (name := path.relative_to(folder).as_posix()) not in present:
            archive.write(path, name, ZIP_STORED if name.startswith("pictures/") else ZIP_DEFLATED)


def write_checksums(folder: Path) -> None:
    """In the form that `sha256sum -c` reads."""
    lines = []
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        lines.append(f"{digest}  {path.relative_to(folder).as_posix()}\n")
    (folder / CHECKSUMS).write_bytes("".join(lines).encode())


class Package:
    """A zip's files by their paths, whether or not it was zipped again inside a folder."""

    def __init__(self, archive: ZipFile, path: Path) -> None:
        self._archive, self.path = archive, path
        members = archive.infolist()
        if len(members) > _MOST_FILES:
            raise CoderError(f"{path} is over the limit of {_MOST_FILES:,} files.")
        most = min(
            max(_MOST_COMPRESSION * path.stat().st_size, limits.MARKUP), limits.STREAMED_FILE
        )
        if sum(member.file_size for member in members) > most:
            raise CoderError(f"{path}, unpacked, is over its limit of {most // 10**6:,} MB.")
        for member in members:
            self._refuse_if_outside(member.filename)
            if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # Others have no bound.
                raise CoderError(f"{path} is compressed in an unusual way. Zip it again.")
        members = [
            member
            for member in members
            if not (member.is_dir() or _LEFT_BY_A_SYSTEM.fullmatch(member.filename))
        ]
        manifests = (each.filename for each in members if each.filename.split("/")[-1] == MANIFEST)
        top = min(manifests, key=len, default="").removesuffix(MANIFEST)
        self.members = {member.filename.removeprefix(top): member for member in members}
        if len(self.members) < len(members):
            raise CoderError(f"{path} has two files with one name, so it is not {WHAT}.")

    def _refuse_if_outside(self, name: str) -> None:
        as_on_windows = PureWindowsPath(name)  # There, both slashes part folders.
        if as_on_windows.anchor or ".." in as_on_windows.parts:
            raise CoderError(f"{self.path} has the path {name:.80}, which leads out of its folder.")

    def manifest(self) -> Manifest:
        if MANIFEST not in self.members:
            raise CoderError(
                f"{self.path} is not {WHAT}: it has no {MANIFEST}.\n"
                "`coder export replication` makes one."
            )
        manifest = validate(self.json(MANIFEST), Manifest, f"{self.path}, {MANIFEST}")
        if manifest.format_version > FORMAT_VERSION:
            raise CoderError(f"{self.path} was made by a newer coder. Upgrade coder to open it.")
        return manifest

    def changed_files(self) -> dict[str, str]:
        """Each file that is not as the checksums have it, with what has been done to it."""
        lines = self.read(CHECKSUMS, limits.MARKUP).decode(errors="replace").splitlines()
        listed = {match[2]: match[1] for line in lines if (match := _CHECKSUM.fullmatch(line))}
        changes = {}
        for name in sorted({*listed, *self.members} - {CHECKSUMS}):
            if name not in self.members:
                changes[name] = "removed"
            elif name not in listed:
                changes[name] = "added"
            elif self._digest(name) != listed[name]:
                changes[name] = "changed"
        return changes

    def _digest(self, name: str) -> str:
        digest = hashlib.sha256()
        with unreadable(name, "readable"), self._archive.open(self.members[name]) as file:
            while chunk := file.read(2**20):
                digest.update(chunk)
        return digest.hexdigest()

    def _member(self, name: str) -> ZipInfo:
        if name not in self.members:
            raise CoderError(f"{self.path} has no {name:.80}.")
        return self.members[name]

    def read(self, name: str, most: int) -> bytes:
        member = self._member(name)
        if member.file_size > most:
            raise CoderError(f"{name} is over the limit of {most // 10**6:,} MB.")
        with unreadable(name, "readable"):
            return read_member(self._archive, member)

    def json(self, name: str) -> Json:
        with unreadable(name, "JSON"):
            return _parsed(self.read(name, limits.MARKUP).decode("utf-8-sig"), name)

    def records(self, name: str) -> Iterator[Json]:
        return records_in(self._lines(name), name)

    def _lines(self, name: str) -> Iterator[str]:
        with self._archive.open(self._member(name)) as file:
            text = io.TextIOWrapper(file, "utf-8-sig", newline="")
            while line := text.readline(limits.MARKUP + 1):
                if len(line) > limits.MARKUP:
                    raise CoderError(f"{name} has a line of over {limits.MARKUP:,} characters.")
                yield line


def records_in(lines: Iterable[str], name: str) -> Iterator[Json]:
    """The rows of a package's CSV or JSONL file, one at a time."""
    kind = PurePosixPath(name).suffix[1:].upper()
    with unreadable(name, kind):
        if kind == "JSONL":
            yield from (_parsed(line, name) for line in lines if line.strip())
            return
        csv.field_size_limit(limits.DOCUMENT + 1)
        rows = filter(None, csv.reader(lines, strict=True))
        header = next(rows, [])
        yield from (dict(zip(header, map(unguard, row), strict=True)) for row in rows)


def _parsed(text: str, name: str) -> Json:
    def refuse(constant: str) -> None:
        raise CoderError(f"{name} has {constant}, which is no JSON value.")

    parsed: Json = json.loads(text, parse_constant=refuse)
    return parsed
