"""Fetches the small files of runs from URLs and archives, and hands them to the program.

It writes records to standard output. Each is a line of JSON: `mount` and `path` open an argument,
`path` and `size` are followed by a file's bytes, and `path` and `cause` tell of an unread file.
"""

from __future__ import annotations

import argparse
import json
import posixpath
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from trainargs._migration import JSON_NAME, ORIGIN_NAME, PICKLE_NAME
from trainargs._stores import Store, StoreError, open_store, without_credentials

_RUN_FILES = (PICKLE_NAME, JSON_NAME)
# These tell the release and the model.
_BESIDE_A_RUN = (*_RUN_FILES, ORIGIN_NAME, "config.json", "README.md")
_STATE = "trainer_state.json"
_MIB = 1 << 20
_MOST_BYTES, _MOST_OF_STATE, _MOST_IN_ALL = 32 * _MIB, 256 * _MIB, 2048 * _MIB
_THREADS = 32


def _say(content: bytes = b"", **record: Any) -> None:
    sys.stdout.buffer.write(json.dumps(record).encode() + b"\n" + content)


def _runs_among(names: Iterable[str], own_run: bool) -> dict[str, str]:
    """Each folder that has a run, with the file that stands for it."""
    files = sorted((name for name in names if posixpath.basename(name) in _RUN_FILES), reverse=True)
    runs = {posixpath.dirname(name): name for name in files}
    return {"": runs[""]} if own_run and "" in runs else runs


def _is_needed(name: str, with_state: bool) -> bool:
    file = posixpath.basename(name)
    is_state = file in (_STATE, "rng_state.pth", "rng_state_0.pth")
    return not name or file in _BESIDE_A_RUN or (with_state and is_state)


def _show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty() and total > _THREADS:
        end = "\r\x1b[K" if done == total else ""
        print(f"\rfetching {done}/{total}", end=end, file=sys.stderr, flush=True)


def _hand_over(store: Store, mount: str, options: argparse.Namespace) -> None:
    sizes = store.list(only_top=options.own_run)
    if options.own_run and not _runs_among(sizes, True):
        sizes = store.list(only_top=False)
    runs = _runs_among(sizes, options.own_run)
    if "" not in sizes and not runs:
        raise StoreError(f"it holds no {PICKLE_NAME} and no {JSON_NAME}")

    def shown(name: str) -> str:
        return f"{mount}/{name}" if name else mount

    is_one = options.own_run and len(runs) == 1
    _say(mount=mount, path=shown(next(iter(runs.values()))) if is_one else mount)
    wanted, total = [], 0
    for name, size in sizes.items():
        if name and posixpath.dirname(name) not in runs:
            continue
        most = _MOST_OF_STATE if name.endswith(_STATE) else _MOST_BYTES
        if not _is_needed(name, options.state):
            _say(path=shown(name), cause="it was not fetched")
        elif size > most or total + size > _MOST_IN_ALL:
            _say(path=shown(name), cause=f"its {size // _MIB} MiB are over the limit of a fetch")
        else:
            wanted.append(name)
            total += size

    def read(name: str) -> bytes | StoreError:
        try:
            return store.read(name)
        except StoreError as error:
            return error

    with ThreadPoolExecutor(_THREADS if store.is_concurrent else 1) as pool:
        for done, (name, content) in enumerate(zip(wanted, pool.map(read, wanted)), 1):
            if isinstance(content, bytes):
                _say(content, path=shown(name), size=len(content))
            else:
                _say(path=shown(name), cause=str(content))
            if not options.quiet:
                _show_progress(done, len(wanted))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--own-run", action="store_true", help="none below a folder that has one")
    parser.add_argument("--state", action="store_true", help="what resuming reads, too")
    parser.add_argument("--quiet", action="store_true")
    parser.add_argument("paths", nargs="+")
    options = parser.parse_args()
    for path in options.paths:
        mount = without_credentials(path)
        try:
            _hand_over(open_store(path), mount, options)
        except StoreError as error:
            _say(mount=mount, path=mount)
            _say(path=mount, cause=str(error))


if __name__ == "__main__":
    main()
