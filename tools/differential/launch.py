"""Holds `trainargs` against the real launchers, Trainer, Accelerate and DeepSpeed."""

from __future__ import annotations

import argparse
import copy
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
from tools.differential.launch_mutants import MUTANTS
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
    again: Json | None = None

    def outcomes(self) -> list[str]:
        found = [outcome_of(self.case, self.verdict, self.opinion, STACKS[self.release])]
        plugin = self.verdict.get("fsdp")
        if plugin and not self.opinion.errors():
            found.append(launch_fsdp.migration_outcome(self.case, self.opinion, plugin, self.again))
            found += launch_fsdp.override_outcomes(self.case, self.opinion, plugin)
        return found

    def is_faulty(self) -> bool:
        return any(outcome.startswith(FAULT) for outcome in self.outcomes())

    def __str__(self) -> str:
        lines = [f"--to {STACKS[self.release]}", str(self.case), f"real: {self.verdict}"]
        lines += [
            f"check: {f['severity']}[{f['rule']}] {f['message']}" for f in self.opinion.findings
        ]
        if self.verdict.get("fsdp"):
            lines += [f"migrate: {self.opinion.migrated}", f"real, of that: {self.again}"]
            lines += [f"migrate: [{r['rule']}] {r['message']}" for r in self.opinion.remarks]
        return "\n".join(lines).replace("\n", "\n    ")


def _case(seed: int, release: str, number: int) -> Case:
    rng = Random(f"{seed} {release} {number}")
    case = draw(rng, has_trl="trl" in STACKS[release])
    if rng.random() < _SHARE_WITH_A_MISTAKE:
        spoil(rng, case)
    return case


def _relaunch(trials: list[Trial]) -> None:
    """Gives each trial the verdict on what `migrate` wrote."""
    for release in STACKS:
        written = [t for t in trials if t.release == release and t.opinion.migrated is not None]
        requests = [launch_fsdp.relaunch(trial.case, trial.opinion) for trial in written]
        for trial, verdict in zip(written, verdicts(release, requests) if requests else ()):
            trial.again = verdict


def _trials(program: Path, release: str, cases: list[Case]) -> list[Trial]:
    real = verdicts(release, [case.request() for case in cases])
    sharded = [
        f"{number}/{launch_fsdp.migration_input(cases[number])}"
        for number, verdict in enumerate(real)
        if verdict.get("fsdp")
    ]
    ours = opinions(program, STACKS[release], cases, sharded)
    return [Trial(release, *parts) for parts in zip(cases, real, ours)]


def _print_outcomes(trials: list[Trial], verbose: bool) -> None:
    """A kind of fault comes with its shortest launch."""
    groups: dict[str, list[Trial]] = defaultdict(list)
    for trial in trials:
        for outcome in trial.outcomes():
            groups[outcome].append(trial)
    for outcome, group in sorted(groups.items()):
        releases = " ".join(dict.fromkeys(trial.release for trial in group))
        print(f"{len(group):5}  {outcome}  ({releases})")
        if verbose or outcome.startswith(FAULT):
            for told in sorted(map(str, group), key=len)[: None if verbose else 1]:
                print(f"    {told}")


def _catches_the_mutants(sound: list[Trial]) -> bool:
    mutated = {name: copy.deepcopy(sound) for name in MUTANTS}
    for name, trials in mutated.items():
        for trial in trials:
            MUTANTS[name](trial.case, trial.opinion)
    _relaunch([trial for trials in mutated.values() for trial in trials])
    caught = {name: sum(map(Trial.is_faulty, trials)) for name, trials in mutated.items()}
    for name, count in caught.items():
        print(f"{count:5}  launches show up a program that {name}")
    return all(caught.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the trainargs binary")
    parser.add_argument("--releases", nargs="+", choices=STACKS, default=list(STACKS))
    parser.add_argument("--cases", type=int, default=400, help="for each stack")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="print every case")
    parser.add_argument("--mutants", action="store_true", help="also try wrong programs")
    options = parser.parse_args()
    trials = []
    for release in options.releases:
        cases = [_case(options.seed, release, number) for number in range(options.cases)]
        trials += _trials(options.program.resolve(), release, cases)
    _relaunch(trials)
    _print_outcomes(trials, options.verbose)
    sound = [trial for trial in trials if not trial.is_faulty()]
    faults = len(trials) - len(sound)
    print(f"{len(trials):5}  launches in {len(options.releases)} stacks, {faults} with a fault")
    is_oracle_sound = not options.mutants or _catches_the_mutants(sound)
    return int(faults > 0 or not is_oracle_sound)


if __name__ == "__main__":
    raise SystemExit(main())
