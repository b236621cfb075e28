"""A URL or an archive as a set of named files. Nothing here writes, not even to a local disk."""

from __future__ import annotations

import contextlib
import posixpath
import re
import tarfile
import zipfile
from collections.abc import Iterator
from typing import IO, Any, Protocol
from urllib.parse import unquote

_URL = re.compile(r"(hf|s3|gs)://(?:([^/:@]*):([^@]*)@|([^/:@]*)@)?([^?]*)")
_ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.\w+)$")


class StoreError(Exception):
    """Its text is for the user."""


class Store(Protocol):
    is_concurrent: bool

    def list(self, only_top: bool) -> dict[str, int]:
        """The size of each file, in the order to read them. A lone file is called ""."""

    def read(self, name: str) -> bytes: ...


def without_credentials(path: str) -> str:
    url = _URL.match(path)
    return f"{url[1]}://{url[5]}".rstrip("/") if url else path


def _cause_of(error: BaseException) -> str:
    """By the names of the clients' errors, whose messages may hold a signed URL."""
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link is not None and link not in chain:
        chain.append(link)
        link = link.__cause__ or link.__context__
    names = " ".join(kind.__name__ for link in chain for kind in type(link).__mro__)
    statuses = {getattr(getattr(link, "response", None), "status_code", None) for link in chain}
    if "ImportError" in names:
        return "this kind of URL needs the extra: pip install 'trainargs[remote]'"
    if (
        re.search("Connect|Timeout|Protocol|Incomplete|Payload|Offline|ReadError", names)
        and "Tar" not in names
    ):
        return f"the connection failed ({type(error).__name__})"
    if "RepositoryNotFound" in names and "Gated" not in names:
        return "there is no such repository, or it is private and you are not logged in to see it"
    if re.search("Permission|Credential|Gated", names) or statuses & {401, 403}:
        return "the login was refused, or there is none"
    if "FileNotFound" in names:
        return "there is nothing of this name"
    if re.search("Tar|BadZip|EOFError|zlib", names):
        return "the archive is damaged, or of a kind that Python does not read"
    return f"it failed with {type(error).__name__}"


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each client has errors of its own
        raise StoreError(_cause_of(error)) from error


class _Remote:
    is_concurrent = True

    def __init__(self, url: re.Match[str]) -> None:
        import fsspec

        protocol, user, secret, token, path = url.groups()
        login: dict[str, Any] = {}
        if protocol == "s3":
            login = {"config_kwargs": {"max_pool_connections": 32}}
            if secret:
                login |= {"key": unquote(user), "secret": unquote(secret)}
        elif protocol == "hf" and (secret or token):
            login = {"token": unquote(secret or token)}
        self.files = fsspec.filesystem(protocol, **login)
        self.path: str = path.rstrip("/")

    def list(self, only_top: bool) -> dict[str, int]:
        with _explained():
            root = self.files.info(self.path)
            if root["type"] == "file":
                return {"": root["size"]}
            found = self.files.find(self.path, maxdepth=1 if only_top else None, detail=True)
        start = len(root["name"].rstrip("/")) + 1
        return {name[start:]: info["size"] for name, info in found.items() if name[-1] != "/"}

    def read(self, name: str) -> bytes:
        with _explained():
            return bytes(self.files.cat_file(f"{self.path}/{name}".rstrip("/")))


class _Archive:
    is_concurrent = False

    def __init__(self, file: IO[bytes], name: str) -> None:
        self.members: dict[str, tuple[int, Any]] = {}
        if name.endswith(".zip"):
            zipped = zipfile.ZipFile(file)
            self.open: Any = zipped.open
            found: Any = ((m.filename, m.file_size, m) for m in zipped.infolist() if not m.is_dir())
        else:
            tarred = tarfile.open(fileobj=file)  # noqa: SIM115
            self.open = tarred.extractfile
            found = ((m.name, m.size, m) for m in tarred if m.isfile())
        for path, size, member in found:
            # From the root no name can lead out, whatever its dots.
            inside = posixpath.normpath("/" + path.replace("\\", "/")).lstrip("/")
            if inside:
                self.members[inside] = size, member

    def list(self, only_top: bool) -> dict[str, int]:
        return {name: size for name, (size, _) in self.members.items()}

    def read(self, name: str) -> bytes:
        size, member = self.members[name]
        with _explained():
            return bytes(self.open(member).read(size))


def open_store(path: str) -> Store:
    with _explained():
        url = _URL.match(path)
        if url is None:
            return _Archive(open(path, "rb"), path)
        remote = _Remote(url)
        if _ARCHIVE.search(remote.path):
            return _Archive(remote.files.open(remote.path, "rb"), remote.path)
        return remote
