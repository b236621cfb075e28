"""Compiles the libraries' classes and schemas/library_deprecations.json into rows of C++ tables."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from . import history
from .embed import Tables, bits, braces, eras, identifier, text
from .library_data import Version

Rule = dict[str, Any]


def applies(rule: Rule, class_name: str) -> bool:
    return class_name in rule.get("classes", class_name).split()


def json_text(table: dict[str, Any], key: str) -> str:
    return text(json.dumps(table[key]) if key in table else "")


def condition(spelled: str) -> str:
    """Of "use_vllm", "top_p<1" or "loss_type=sapo|cispo"."""
    tests = {"": "is_on", "=": "equals", "!=": "differs", "<": "below", ">": "above"}
    field, sign, words = [*re.split(r"(!=|[=<>])", spelled), "", ""][:3]
    values = [int(word) if word.isdigit() else word for word in words.split("|")]
    return braces(text(field), f"Condition::Test::{tests[sign]}", text(json.dumps(values)))


class ClassTables:
    def __init__(self, out: Tables, versions: dict[str, list[Version]]) -> None:
        self.out = out
        self.versions = versions
        self.deprecations = history.load("library_deprecations.json")
        self.stock_fields: set[str] = set(out.catalog.data["fields"])

    def set_of(self, package: str, names: Iterable[str]) -> str:
        return bits(names, [version.first for version in self.versions[package]])

    def classes(self, package: str) -> dict[str, dict[str, Version]]:
        """The versions that have each class, by their names."""
        found: dict[str, dict[str, Version]] = {}
        for version in self.versions[package]:
            for name in version.facts.get("classes", {}):
                found.setdefault(name, {})[version.first] = version
        return found

    def own_fields(self, name: str, version: Version) -> set[str]:
        declared = {
            f for f, facts in version.facts.get(name, {}).items() if "inherited" not in facts
        }
        return declared - self.stock_fields

    def deprecation(self, package: str, name: str, field: str) -> Rule | None:
        rules: list[Rule] = self.deprecations.get(package, {}).get("fields", [])
        fitting = (r for r in rules if applies(r, name) and {field, "*"} & {*r["fields"].split()})
        return next(fitting, None)

    def faults(self, package: str) -> Iterator[str]:
        for name, versions in self.classes(package).items():
            for before, after in pairwise(versions.values()):
                present = self.own_fields(name, after) | self.stock_fields
                for field in sorted(self.own_fields(name, before) - present):
                    deprecation = self.deprecation(package, name, field)
                    where = (
                        f"library_deprecations.json: {package} {after.first} removes {name}.{field}"
                    )
                    if deprecation is None:
                        yield f"{where}: give it a deprecation"
                    elif "to" in deprecation and deprecation["to"] not in present:
                        yield f"{where}, and has no {deprecation['to']} to rename it to"

    def field_rows(self, package: str, name: str, versions: dict[str, Version]) -> Iterator[str]:
        tables = {first: version.facts.get(name, {}) for first, version in versions.items()}
        for field in sorted({field for table in tables.values() for field in table}):
            spelled = {first: json.dumps(t[field]) for first, t in tables.items() if field in t}
            for era, members in eras(spelled).items():
                facts = json.loads(era)
                types = [f"k{kind.title()}Type" for kind in facts.get("types", "").split()]
                yield braces(
                    text(field),
                    self.set_of(package, members),
                    json_text(facts, "default"),
                    text(" ".join(facts.get("choices", []))),
                    " | ".join(types) or 0,
                    f"Computed::{facts.get('computed', 'never')}",
                    "inherited" not in facts,
                )

    def deprecation_rows(
        self, package: str, name: str, versions: dict[str, Version]
    ) -> Iterator[str]:
        own = [self.own_fields(name, version) for version in versions.values()]
        removed = {field for before, after in pairwise(own) for field in before - after}
        for field in sorted(set.union(*own)):
            deprecation = self.deprecation(package, name, field)
            # A rename is known from the version that deprecates the old name.
            if deprecation and (field in removed or "to" in deprecation):
                yield braces(
                    text(field),
                    f"DeprecationKind::{identifier(deprecation['kind'])}",
                    text(deprecation.get("to", "")),
                    text(json.dumps(deprecation.get("idle", []))),
                    text(deprecation.get("help", "")),
                )

    def meaning_rows(self, package: str, name: str, versions: dict[str, Version]) -> Iterator[str]:
        told = self.deprecations.get(package, {})
        before = [{**rule, "means": rule["value"]} for rule in told.get("before", [])]
        for rule in before:
            del rule["value"]
        for rule in told.get("meanings", []) + before:
            members = [first for first in versions if history.within(rule["in"], first)]
            if applies(rule, name) and members:
                yield braces(
                    text(rule["field"]),
                    self.set_of(package, members),
                    json_text(rule, "value"),
                    json_text(rule, "means"),
                    text(rule.get("unless", "")),
                    text(rule.get("times", "")),
                    text(rule.get("caveat", "")),
                    rule.get("both_ways", False),
                )

    def refusal_rows(self, package: str, name: str, versions: dict[str, Version]) -> Iterator[str]:
        for rule in self.deprecations.get(package, {}).get("refusals", []):
            if applies(rule, name):
                members = [first for first in versions if history.within(rule["in"], first)]
                conditions = self.out.array("Condition", map(condition, rule["when"].split()))
                yield braces(self.set_of(package, members), conditions, text(rule["help"]))

    def change_rows(self, package: str, name: str, versions: dict[str, Version]) -> Iterator[str]:
        for rule in self.deprecations.get(package, {}).get("changes", []):
            if applies(rule, name):
                old = [first for first in versions if history.within(rule["old"], first)]
                conditions = map(condition, rule.get("when", "").split())
                yield braces(
                    self.set_of(package, old),
                    self.out.array("Condition", conditions),
                    rule.get("loses", False),
                    *(text(rule[key]) for key in ("name", "text", "help")),
                )

    def rows(self, package: str) -> Iterator[str]:
        for name, versions in self.classes(package).items():
            facts = {first: version.facts["classes"][name] for first, version in versions.items()}
            homes = eras({first: known["home"] for first, known in facts.items()})
            base_library, _, base = [*facts.values()][-1]["base"].rpartition(".")
            end = self.deprecations.get(package, {}).get("classes", {}).get(name, {})
            # "Unsloth*" on "trl.*" stands for one class on each of that library's.
            for each in self.classes(base_library) if base == "*" else [base]:
                yield braces(
                    f"Library::{identifier(package)}",
                    text(name.replace("*", each)),
                    self.set_of(package, versions),
                    self.out.array(
                        "VersionedName",
                        (braces(text(home), self.set_of(package, v)) for home, v in homes.items()),
                    ),
                    f"Library::{base_library or 'transformers'}",
                    text(each),
                    self.out.array("ClassField", self.field_rows(package, name, versions)),
                    self.out.array(
                        "ClassDeprecation", self.deprecation_rows(package, name, versions)
                    ),
                    self.out.array("Meaning", self.meaning_rows(package, name, versions)),
                    self.out.array("Refusal", self.refusal_rows(package, name, versions)),
                    self.out.array("ClassChange", self.change_rows(package, name, versions)),
                    text(end.get("to", "")),
                    text(end.get("help", "")),
                )
