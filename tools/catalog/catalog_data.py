"""The generated and the hand-kept files of schemas/, joined and checked against each other."""

from typing import Any

from . import history, releases_file


class Catalog:
    def __init__(self) -> None:
        self.data = history.load(releases_file.NAME)
        self.notes = history.load("field_notes.json")
        self.deprecations = history.load("deprecations.json")
        self.behaviours = history.load("behaviours.json")
        self.fsdp_keys = history.load("fsdp_keys.json")
        self.names = history.load("names.json")
        self.releases = list(self.data["read_from"])
        self.facts = {r: releases_file.unpack(self.data, r) for r in self.releases}

    def within(self, spans: str) -> set[str]:
        return {release for release in self.releases if history.within(spans, release)}

    def having(self, field: str, table: str = "fields") -> dict[str, Any]:
        return {r: facts[table][field] for r, facts in self.facts.items() if field in facts[table]}

    def goes_in(self, field: str) -> str:
        """The first release without the field: as it happened, or else as announced."""
        later = self.releases[self.releases.index(list(self.having(field))[-1]) + 1 :]
        return later[0] if later else str(self.deprecations["fields"][field]["goes_in"])

    def order(self, release: str) -> list[str]:
        """The release's fields as declared, but output_dir first."""
        fields = self.facts[release]["fields"]
        follower = {(facts["class"], facts["after"]): name for name, facts in fields.items()}
        ordered = []
        for class_name in dict.fromkeys(facts["class"] for facts in fields.values()):
            name = ""
            while (class_name, name) in follower:
                name = follower[class_name, name]
                ordered.append(name)
        return sorted(ordered, key=lambda name: name != "output_dir")

    def faults(self) -> list[str]:
        """What a newly generated release still needs from a person."""
        found = [
            f"field_notes.json: describe {name}"
            for name in self.data["fields"]
            if name not in self.notes
        ]
        found += [
            f"deprecations.json: say what became of {name}"
            for name in self.data["fields"]
            if name not in self.facts[self.releases[-1]]["fields"]
            and name not in self.deprecations["fields"]
        ]
        for release in self.releases:
            named = set(self.facts[release]["fsdp_keys"])
            declared = {
                spelling
                for key in self.fsdp_keys.values()
                for table in ("trainer", "named_without_effect")
                for spelling, spans in key.get(table, {}).items()
                if history.within(spans, release)
            }
            found += [
                f"fsdp_keys.json: {release} disagrees about {key}" for key in named ^ declared
            ]
        return found
