"""Reads the names and members of the libraries into schemas/api/, and their clashes.

"modules" has for each module the versions in which it exists (""), and its names by the versions
that have them. Of a model it has only the names that are gone. "moves" says where the newest
version has a name that a module has lost. "members" and "calls" are as member_source.py says.
"""

import gc
import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import history, library_file, member_source, module_source, neighbour_source, requirements
from .module_source import OPEN, Modules, Names, is_model
from .sources import CACHE, PypiPackage

PACKAGES = tuple(member_source.CLASSES)
CLASHES = "api/clashes.json"
_READERS = (module_source, member_source, neighbour_source)


@dataclass
class Api:
    names: dict[str, Names]
    facts: library_file.Facts
    uses: dict[str, list[str]]

    def has(self, dotted: str) -> bool:
        module, _, name = dotted.rpartition(".")
        return dotted in self.names or not self.names.get(module, {}).keys().isdisjoint(
            {name, OPEN}
        )

    def definition(self, dotted: str) -> str:
        """Follows imports to where the name is defined, or out of the package."""
        seen = set()
        while dotted not in seen:
            seen.add(dotted)
            module, _, name = dotted.rpartition(".")
            dotted = self.names.get(module, {}).get(name) or dotted
        return dotted

    def offers(self, use: str) -> bool:
        callee, _, keyword = use.removesuffix(")").partition("(")
        if not keyword:
            return self.has(use)
        takes = self.facts["members"].get(callee.partition(".")[2], "").replace("=", "").split()
        return keyword in takes or "**" in takes


def read(package: str, version: str) -> Api:
    """What was read is kept for as long as the readers stay the same."""
    code = b"".join(Path(str(reader.__file__)).read_bytes() for reader in _READERS)
    kept = CACHE / "api" / hashlib.sha256(code).hexdigest()[:12] / f"{package}-{version}.json"
    if not kept.exists():
        modules = Modules(PypiPackage(package, version), package)
        classes = member_source.Classes(modules, modules.all())
        facts = member_source.extract(package, classes)
        api = Api(classes.names, facts, neighbour_source.extract(package, classes))
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(vars(api)), encoding="utf-8")
    return Api(**json.loads(kept.read_text(encoding="utf-8")))


def _is_listed(module: str, name: str, origin: str, newest: Api) -> bool:
    if name.startswith("__") or "dummy_" in module:
        return False
    if not is_model(module):
        return True
    # The names of a model that went with it need no list, nor does what it has from elsewhere.
    is_ours = not origin or origin.startswith("transformers.")
    return is_ours and module in newest.names and name not in newest.names[module]


def _modules(apis: dict[str, Api]) -> dict[str, dict[str, str]]:
    versions, newest = list(apis), list(apis.values())[-1]
    having: dict[str, dict[str, set[str]]] = {}
    for api in apis.values():
        for module, names in api.names.items():
            rows = having.setdefault(module, {})
            for name in ["", *(n for n, o in names.items() if _is_listed(module, n, o, newest))]:
                rows.setdefault(name, set())
    # A listed name counts in each version that has it, from wherever.
    for version, api in apis.items():
        for module, names in api.names.items():
            for name in having[module].keys() & {"", *names}:
                having[module][name].add(version)
    table = {}
    for module, rows in sorted(having.items()):
        groups: dict[str, list[str]] = {}
        for name in sorted(rows.keys() - {""}):
            groups.setdefault(history.spans(rows[name], versions), []).append(name)
        exists = history.spans(rows[""], versions)
        table[module] = {"": exists} | {spans: " ".join(names) for spans, names in groups.items()}
    return table


def _shortest_home(definition: str, newest: Api) -> str:
    """The outermost package that passes the definition on."""
    *parts, name = definition.split(".")
    above = (".".join(parts[:size]) for size in range(1, len(parts) + 1))
    return next((m for m in above if newest.definition(f"{m}.{name}") == definition), "")


def _moves(package: str, apis: dict[str, Api], transformers: Api) -> dict[str, dict[str, str]]:
    newest = list(apis.values())[-1]
    definers: dict[str, list[str]] = {}
    for module, names in newest.names.items():
        for name, origin in names.items():
            if not origin and not is_model(module) and "dummy_" not in module:
                definers.setdefault(name, []).append(f"{module}.{name}")
    last_having = {
        (module, name): api
        for api in apis.values()
        for module, names in api.names.items()
        for name, origin in names.items()
        if name not in newest.names.get(module, {}) and _is_listed(module, name, origin, newest)
    }
    moves: dict[str, dict[str, list[str]]] = {}
    for (module, name), old in sorted(last_having.items(), key=lambda item: item[0]):
        was = old.definition(f"{module}.{name}")
        if was.rpartition(".")[2] != name or was in old.names or newest.has(f"{module}.{name}"):
            continue
        if not was.startswith(f"{package}."):
            home = was.rpartition(".")[0]
        elif name in newest.names.get(was.rpartition(".")[0], {}):
            now = newest.definition(was)
            home = _shortest_home(now, newest) if now.endswith(f".{name}") else ""
        else:
            # A namesake is the same thing only if the old version had just one of that name.
            is_unique = len(definers.get(name, [])) == 1 and not any(
                names.get(name) == "" and f"{other}.{name}" != was and "dummy_" not in other
                for other, names in old.names.items()
                if "experimental" not in other
            )
            home = _shortest_home(definers[name][0], newest) if is_unique else ""
        if not home and re.fullmatch(r"is_\w+_available", name):  # the others now ask Transformers
            homes = ("transformers.utils", "transformers")
            home = next((one for one in homes if name in transformers.names[one]), "")
        if home:
            moves.setdefault(module, {}).setdefault(home, []).append(name)
    return {m: {home: " ".join(names) for home, names in to.items()} for m, to in moves.items()}


def _clashes(apis: dict[str, dict[str, Api]]) -> dict[str, dict[str, list[str]]]:
    """For each use, the versions that make it, and those of the neighbour that lack it."""
    table: dict[str, dict[str, list[str]]] = {}
    for versions in apis.values():
        made = (pair for api in versions.values() for pair in api.uses.items())
        for user, use in sorted({(user, use) for user, uses in made for use in uses}):
            others = apis.get(use.partition(".")[0], {})
            lacking = {version for version, other in others.items() if not other.offers(use)}
            if lacking and len(lacking) < len(others):
                using = {
                    version for version, api in versions.items() if use in api.uses.get(user, ())
                }
                spans = history.spans(using, list(versions)), history.spans(lacking, list(others))
                table.setdefault(user, {})[use] = list(spans)
    return table


def other_requirements(package: str) -> dict[str, dict[str, str]]:
    """For each package that is none of ours, the versions that ask for it by each specifier."""
    versions = versions_of(package)
    asking: dict[str, dict[str, set[str]]] = {}
    ours = library_file.settings()
    for name, version in versions.items():
        asked = requirements.extract(PypiPackage(package, version).metadata(), None)["requires"]
        for other in sorted(asked.keys() - ours.keys()):
            asking.setdefault(other, {}).setdefault(asked[other], set()).add(name)
    return {
        other: {specifier: history.spans(some, list(versions)) for specifier, some in rows.items()}
        for other, rows in asking.items()
    }


def versions_of(package: str) -> dict[str, str]:
    """What the catalog calls each version that is read."""
    if package == "transformers":
        read_from: dict[str, str] = history.load("releases.json")["read_from"]
        return read_from
    by_patch = library_file.settings()[package].get("every_patch")
    return {v if by_patch else history.minor(v): v for v in library_file.load(package)}


def update() -> None:
    gc.disable()  # it would walk the trees again and again, for half of the time
    apis = {
        package: {name: read(package, version) for name, version in versions_of(package).items()}
        for package in PACKAGES
    }
    (history.SCHEMAS / "api").mkdir(exist_ok=True)
    for package, versions in apis.items():
        names: dict[str, Any] = {
            "versions": list(versions),
            "modules": _modules(versions),
            "moves": _moves(package, versions, list(apis["transformers"].values())[-1]),
        }
        history.save(f"api/{package}.names.json", names, depth=2)
        facts = {version: api.facts for version, api in versions.items()}
        library_file.save_facts(f"api/{package}.members.json", facts)
    history.save(CLASHES, _clashes(apis), depth=2)
    history.save("api/requirements.json", {p: other_requirements(p) for p in PACKAGES}, depth=2)
