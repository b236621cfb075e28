"""Keeps schemas/deepspeed.json: the keys of DeepSpeed's config, version by version."""

from . import deepspeed_source, history, library_file, sources

FILE = "deepspeed.json"


def wanted_versions() -> list[str]:
    """The first and the last patch of each minor release, since patches add and remove keys."""
    since = history.version_key(library_file.settings()["deepspeed"]["since"])
    patches: dict[str, list[str]] = {}
    for version in sources.published_versions("deepspeed"):
        if history.version_key(version) >= since:
            patches.setdefault(history.minor(version), []).append(version)
    return [*dict.fromkeys(end for series in patches.values() for end in (series[0], series[-1]))]


def update(again: bool) -> None:
    known = {} if again else library_file.load_facts(FILE)
    facts = {
        version: known.get(version)
        or deepspeed_source.extract(sources.PypiPackage("deepspeed", version))
        for version in wanted_versions()
    }
    library_file.save_facts(FILE, facts)
