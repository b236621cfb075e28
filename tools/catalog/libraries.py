"""Reads the versions of the libraries around Transformers into schemas/libraries/."""

from typing import Any

from . import (
    history,
    launcher_flags,
    launcher_source,
    library_file,
    model_layers,
    requirements,
    sources,
    subclass_source,
)


def wanted_versions(package: str, settings: dict[str, Any]) -> list[str]:
    if not settings.get("every_patch"):
        minors: dict[str, str] = {}
        for python in dict.fromkeys([settings.get("also_for_python", ""), ""]):
            minors |= sources.minor_releases(package, settings["since"], python)
        return list(minors.values())
    since = history.version_key(settings["since"])
    return [v for v in sources.published_versions(package) if history.version_key(v) >= since]


def extract(package: str, version: str, settings: dict[str, Any]) -> library_file.Facts:
    if settings.get("versions_only"):
        return {}
    source = sources.PypiPackage(package, version)
    facts: library_file.Facts = {}
    facts |= requirements.extract(source.metadata(), library_file.settings().keys() - {package})
    if settings.get("launcher"):
        facts |= launcher_source.extract(source)
    if "classes_in" in settings:
        facts |= subclass_source.extract(source, settings)
    return facts


def update(again: bool) -> None:
    """Adds the versions that are new. With `again`, the others are read anew too."""
    for package, settings in library_file.settings().items():
        known = library_file.load(package)
        versions = wanted_versions(package, settings)
        if settings.get("every_patch"):
            versions = [*known.keys() | versions]  # a version that was yanked stays in use
        facts = {
            v: known[v] if v in known and not again else extract(package, v, settings)
            for v in versions
        }
        library_file.save(package, facts)
        if added := sorted(facts.keys() - known.keys(), key=history.version_key):
            print(f"{package}: added {' '.join(added)}")
    launcher_flags.update()
    model_layers.update()
