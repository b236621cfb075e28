"""Wrong programs, made from the right one. The test must reject each."""

from __future__ import annotations

import re

from tools.differential.training_lab import Json, Program
from tools.differential.training_pairs import CAUSES


def _warning(cause: str) -> Json:
    return {"rule": "trainer-change", "severity": "warning", "message": f"{cause}: it may differ"}


class AlwaysWarns(Program):
    def bend(self, findings: list[Json]) -> list[Json]:
        return [*findings, *map(_warning, CAUSES)]


class BlamesTheOrder(Program):
    """Warns for the right pairs, but always of the same cause."""

    def bend(self, findings: list[Json]) -> list[Json]:
        return [_warning("sample order") if f["rule"] == "trainer-change" else f for f in findings]


class OffersAnotherSetting(Program):
    def bend(self, findings: list[Json]) -> list[Json]:
        return [
            {**f, "help": re.sub(r"set `max_steps`", "`--set seed=42`", f.get("help") or "")}
            for f in findings
        ]


class AlwaysResumes(Program):
    def bend(self, findings: list[Json]) -> list[Json]:
        return [finding for finding in findings if finding["rule"] != "cannot-resume"]


class NeverResumes(Program):
    def bend(self, findings: list[Json]) -> list[Json]:
        return [*findings, {"rule": "cannot-resume", "severity": "error", "message": "it dies"}]


WRONG = (AlwaysWarns, BlamesTheOrder, OffersAnotherSetting, AlwaysResumes, NeverResumes)
