"""The generated and the hand-kept files of schemas/, joined and checked against each other."""

from typing import Any

from . import history, releases_file


class Catalog:
    def __init__(self) -> None:
        self.data = history.load(releases_file.NAME)
        self.notes = history.load("field_notes.json")
        self.fates = history.load("fates.json")
        self.behaviours = history.load("behaviours.json")
        self.fsdp_keys = history.load("fsdp_keys.json")
        self.names = history.load("names.json")
        self.read = list(self.data["read_from"])
        # A release whose source was not at hand takes its facts from the one before it.
        self.stands_for: dict[str, str] = {}
        for release, following in zip(self.read, [*self.read[1:], "0.0"], strict=True):
            (major, minor), (next_major, next_minor) = map(
                history.version_key, (release, following)
            )
            for number in range(minor, next_minor if major == next_major else minor + 1):
                self.stands_for[f"{major}.{number}"] = release
        self.releases = list(self.stands_for)
        unpacked = {release: releases_file.unpack(self.data, release) for release in self.read}
        self.facts = {release: unpacked[read] for release, read in self.stands_for.items()}

    def within(self, spans: str) -> set[str]:
        return {release for release in self.releases if history.within(spans, release)}

    def having(self, field: str, table: str = "fields") -> dict[str, Any]:
        return {r: facts[table][field] for r, facts in self.facts.items() if field in facts[table]}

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
        for release in self.read:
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
