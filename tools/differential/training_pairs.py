"""Holds the report of a migration against a training on each side."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterator

from tools.differential.training_compare import Kind, agree, differences, order_differs
from tools.differential.training_lab import Json, Library, Program, Run, Task

Outcome = tuple[str, str]  # what is counted, and its detail
FAULTS = ("not trained", "silent difference", "baseless finding", "useless setting")

# What each cause, the words before a message's colon, can explain.
CAUSES = {
    "steps in an epoch": Kind.STEPS,
    "end of an epoch": Kind.GROUPING,
    "sample order": Kind.ORDER,
    "grouped evaluation": Kind.ORDER,
    "loss under accumulation": Kind.WEIGHTING,
    "loss of a short update": Kind.WEIGHTING,
    "token count": Kind.TOKENS,
    "weight decay": Kind.DECAY,
    "label smoothing": Kind.LABELS,
    "optimizer": Kind.OPTIMIZER,
    "warm-up": Kind.RATE,
    "schedule": Kind.RATE,
    "logged learning rate": Kind.LOGGED_RATE,
    "final evaluation": Kind.LAST_EVALUATION,
}
BESIDE_THE_LOSSES = {Kind.LOGGED_RATE, Kind.LAST_EVALUATION}


def kind_named(finding: Json) -> Kind | None:
    cause = finding["message"].split(":")[0]
    return CAUSES.get(cause) if finding["rule"] == "trainer-change" else None


@dataclasses.dataclass(frozen=True)
class Pair:
    run: Run
    target: Library
    output: Json

    def records(self, task: Task) -> tuple[Json, Json]:
        return self.run.source.train(self.run.arguments, task), self.target.train(self.output, task)

    def observe(self, task: Task) -> set[Kind]:
        """Another order hides every other difference, so then a control is trained without it."""
        accumulation = self.run.arguments["gradient_accumulation_steps"]
        old, new = self.records(task)
        if "error" in old or "error" in new:
            return set()
        if not order_differs(old, new):
            return differences(old, new, accumulation)
        control = self.records(dataclasses.replace(task, in_order=True))
        return {Kind.ORDER} | differences(*control, accumulation)

    def can_show(self, kind: Kind) -> bool:
        """Whether some data set or model shows the difference: the program sees neither."""
        run = self.run
        batch = run.arguments["per_device_train_batch_size"]
        accumulation = run.arguments["gradient_accumulation_steps"]
        update = batch * accumulation
        # An epoch of whole updates, and short ones with every possible rest.
        sizes = [2 * update + batch, 6 * update, *range(3 * update - 1, 2 * update + batch, -1)]
        tasks = [Task(run.task.model, size) for size in sizes]
        if kind in (Kind.WEIGHTING, Kind.TOKENS, Kind.LABELS, Kind.DECAY):
            shared = [m for m in run.source.facts["models"] if m in self.target.facts["models"]]
            # A checkpoint tells its model.
            models = shared if run.is_written else [run.task.model]
            tasks = [
                Task(model, size, True) for size in (sizes[0], 2 * update + 1) for model in models
            ]
        return any(kind in self.observe(task) for task in tasks)


def _try_setting(program: Program, pair: Pair, finding: Json) -> Iterator[Outcome]:
    """With the setting that the help offers, the difference and its finding must both go."""
    advice = (finding.get("help") or "").replace("set `max_steps`", "`--set max_steps=N`")
    offered = re.search(r"`--set '?(\w+=[^`']+)'?`", advice)
    if not offered:
        return
    run, kind = pair.run, kind_named(finding)
    setting = offered[1].replace("=N", f"={run.record['planned']}")
    output, findings = run.migrate(program, pair.target, "--set", setting)
    if output is None or "error" in pair.target.train(output, run.task):
        yield "useless setting", f"{setting} does not train"
    elif kind in Pair(run, pair.target, output).observe(run.task):
        yield "useless setting", f"{setting} leaves the difference"
    elif kind in map(kind_named, findings):
        yield "useless setting", f"{setting} leaves the finding"
    else:
        yield "setting compensates", setting


def judge(program: Program, run: Run, target: Library) -> Iterator[Outcome]:
    output, findings = run.migrate(program, target)
    if output is None:
        yield "refused", ""  # `tools.differential.migrate` judges refusals
        return
    pair = Pair(run, target, output)
    old, new = pair.records(run.task)
    if "error" in new:
        yield "not trained", new["error"]
        return
    yield "pairs", ""
    seen = pair.observe(run.task)
    # These say that nothing differs, so they excuse no difference.
    findings = [one for one in findings if "which keeps it as it was" not in one["message"]]
    named = {kind_named(finding) for finding in findings}
    changes = [finding for finding in findings if finding["rule"] == "trainer-change"]
    if agree(old["updates"], new["updates"]):
        yield "agree", ""
        warnings = [change for change in changes if change["severity"] == "warning"]
        if warnings:
            yield "agree, with a warning", ""
        yield from (("warnings for pairs that agree", w["message"]) for w in warnings)
        missing = (seen & BESIDE_THE_LOSSES) - named
    else:
        missing = (seen if seen - BESIDE_THE_LOSSES else {Kind.UNEXPLAINED}) - named
        if not missing:
            yield "differ, and each cause is named", ""
        yield from ((f"seen: {kind.value}", "") for kind in seen)
    yield from (("silent difference", kind.value) for kind in missing)
    for change in changes:
        kind = kind_named(change)
        if kind in seen:
            yield from _try_setting(program, pair, change)
        elif kind is None or not pair.can_show(kind):
            yield "baseless finding", change["message"]
