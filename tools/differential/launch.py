"""Holds `trainargs` against the real launchers, Trainer, Accelerate and DeepSpeed."""

from __future__ import annotations

import argparse
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from random import Random

from tools.differential import launch_fsdp
from tools.differential.check_runner import FAULT
from tools.differential.launch_case import Case, Json
from tools.differential.launch_draw import draw
from tools.differential.launch_judge import outcome_of
from tools.differential.launch_mistakes import spoil
from tools.differential.launch_program import Opinion, opinions
from tools.differential.launch_real import verdicts
from tools.differential.launch_stacks import STACKS

_SHARE_WITH_A_MISTAKE = 0.4


@dataclass
class Trial:
    release: str
    case: Case
    verdict: Json
    opinion: Opinion
    # The verdict on what `migrate` wrote.
    bare: Json | None = None

    def outcomes(self) -> list[str]:
        found = [outcome_of(self.case, self.verdict, self.opinion.errors())]
        plugin = self.verdict.get("fsdp")
        if plugin and not self.opinion.errors():
            found.append(launch_fsdp.migration_outcome(self.opinion, plugin, self.bare))
            found += launch_fsdp.override_outcomes(self.case, self.opinion, plugin)
        return found

    def __str__(self) -> str:
        lines = [f"--to {STACKS[self.release]}", str(self.case), f"real: {self.verdict}"]
        lines += [
            f"check: {f['severity']}[{f['rule']}] {f['message']}" for f in self.opinion.findings
        ]
        if self.verdict.get("fsdp"):
            lines += [f"migrate: {self.opinion.migrated}", f"real, of that: {self.bare}"]
            lines += [f"migrate: [{r['rule']}] {r['message']}" for r in self.opinion.remarks]
        return "\n".join(lines).replace("\n", "\n    ")


def _case(seed: int, release: str, number: int) -> Case:
    rng = Random(f"{seed} {release} {number}")
    case = draw(rng, has_trl="trl" in STACKS[release])
    if rng.random() < _SHARE_WITH_A_MISTAKE:
        spoil(rng, case)
    return case


def _trials(program: Path, release: str, cases: list[Case]) -> list[Trial]:
    real = verdicts(release, [case.request() for case in cases])
    sharded = [number for number, verdict in enumerate(real) if verdict.get("fsdp")]
    ours = opinions(program, STACKS[release], cases, sharded)
    trials = [Trial(release, *parts) for parts in zip(cases, real, ours)]
    written = [(t, t.opinion.migrated) for t in trials if t.opinion.migrated is not None]
    requests = [launch_fsdp.bare_request(output) for _, output in written]
    for (trial, _), verdict in zip(written, verdicts(release, requests)):
        trial.bare = verdict
    return trials


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the trainargs binary")
    parser.add_argument("--releases", nargs="+", choices=STACKS, default=list(STACKS))
    parser.add_argument("--cases", type=int, default=400, help="for each stack")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="print every case")
    options = parser.parse_args()
    trials = []
    for release in options.releases:
        cases = [_case(options.seed, release, number) for number in range(options.cases)]
        trials += _trials(options.program.resolve(), release, cases)
    groups: dict[str, list[Trial]] = defaultdict(list)
    for trial in trials:
        for outcome in trial.outcomes():
            groups[outcome].append(trial)
    for outcome, group in sorted(groups.items()):
        releases = " ".join(dict.fromkeys(trial.release for trial in group))
        print(f"{len(group):5}  {outcome}  ({releases})")
        shortest = [min(group, key=lambda trial: len(str(trial)))]
        for trial in group if options.verbose else shortest if outcome.startswith(FAULT) else ():
            print(f"    {trial}")
    faults = sum(len(group) for outcome, group in groups.items() if outcome.startswith(FAULT))
    print(f"{len(trials):5}  launches in {len(options.releases)} stacks, {faults} faults")
    return int(faults > 0)


if __name__ == "__main__":
    raise SystemExit(main())
