"""The generated files of schemas/libraries/: tables of facts that vary by version."""

from typing import Any

from . import history

# {table: {key: fact}} for one version.
Facts = dict[str, dict[str, Any]]


def settings() -> dict[str, dict[str, Any]]:
    """What a person has said about each library, by package name."""
    table: dict[str, dict[str, Any]] = history.load("libraries.json")
    return table


def load(package: str) -> dict[str, Facts]:
    return load_facts(f"libraries/{package}.json")


def save(package: str, facts: dict[str, Facts]) -> None:
    save_facts(f"libraries/{package}.json", facts)


def load_facts(file: str) -> dict[str, Facts]:
    """The facts of each version that was read, oldest first."""
    if not (history.SCHEMAS / file).exists():
        return {}
    data = history.load(file)
    versions: list[str] = data.pop("versions")
    facts: dict[str, Facts] = {version: {} for version in versions}
    for table, rows in data.items():
        for key, changes in rows.items():
            fact = None
            for version in versions:
                fact = changes.get(version, fact)
                if fact is not None:
                    facts[version].setdefault(table, {})[key] = fact
    return facts


def save_facts(file: str, facts: dict[str, Facts]) -> None:
    """Each fact is written at the versions at which it changes; null says that it went."""
    versions = sorted(facts, key=history.version_key)
    data: dict[str, Any] = {"versions": versions}
    for table in sorted({name for tables in facts.values() for name in tables if tables[name]}):
        rows = {version: facts[version].get(table, {}) for version in versions}
        data[table] = {}
        for key in dict.fromkeys(key for row in rows.values() for key in row):
            changes = history.compress({version: row.get(key) for version, row in rows.items()})
            if changes[versions[0]] is None:
                del changes[versions[0]]
            data[table][key] = changes
    history.save(file, data, depth=2)
