"""How two records of a training differ. It uses none of the program's data."""

from __future__ import annotations

import enum
import math
from collections.abc import Iterator

from tools.differential.training_lab import Json


class Kind(enum.Enum):
    STEPS = "planned steps"
    ORDER = "order of samples or of random numbers"
    GROUPING = "batches that make an update"
    WEIGHTING = "weight of a batch in its update"
    TOKENS = "tokens counted"
    LABELS = "labels that are predicted"
    OPTIMIZER = "optimizer"
    DECAY = "decayed weights"
    RATE = "learning rate"
    LOGGED_RATE = "logged learning rate"
    LAST_EVALUATION = "evaluation after the last step"
    UNEXPLAINED = "losses, for no reason that was seen"


def close(left: float, right: float) -> bool:
    """Old releases log four decimals; other kernels differ in the fifth digit."""
    return math.isclose(left, right, rel_tol=1e-4, abs_tol=1.5e-4)


def _same_rate(left: float, right: float) -> bool:
    return math.isclose(left, right, rel_tol=1e-9, abs_tol=1e-12)


def agree(old: list[Json], new: list[Json]) -> bool:
    """Whether two lists of updates have the same steps, learning rates and losses."""
    return len(old) == len(new) and all(
        a["step"] == b["step"]
        and _same_rate(a["rate"], b["rate"])
        and close(a.get("loss", math.nan), b.get("loss", math.nan))
        for a, b in zip(old, new, strict=True)
    )


def _each(update: Json, key: str) -> list[object]:
    return [batch[key] for batch in update["batches"]]


def order_differs(old: Json, new: Json) -> bool:
    """Holds each batch against the one in the same place of the same epoch."""
    before, after = (
        {tuple(b["place"]): b for update in record["updates"] for b in update["batches"]}
        for record in (old, new)
    )
    # A skipped batch moves the random numbers of all later ones, and so may move the next shuffle.
    for at, other in zip(before, after, strict=False):
        if at != other:
            return False
        if any(before[at][key] != after[at][key] for key in ("samples", "noise")):
            return True
    return False


def _shares(update: Json, accumulation: int) -> tuple[list[float], bool]:
    """The batches' weights; and whether they fell short, as too many tokens were counted."""
    weights = [batch["weight"] for batch in update["batches"]]
    total = sum(weights)
    # At least two thirds of a text's labels are predicted, so less than that has another cause.
    whole = 1 if total > 0.6 else 1 / accumulation
    if total > 0.999 * whole or all(close(weight, 1 / accumulation) for weight in weights):
        return weights, False
    return [weight * whole / total for weight in weights], True


def _weight_differences(old: Json, new: Json, accumulation: int) -> Iterator[Kind]:
    (before, short_before), (after, short_after) = (_shares(u, accumulation) for u in (old, new))
    if _each(old, "shifted") != _each(new, "shifted"):
        yield Kind.LABELS
    if short_before != short_after:
        yield Kind.TOKENS
    if not all(map(close, before, after)):
        yield Kind.WEIGHTING


def _logs_the_rate_used(record: Json) -> bool:
    return all(_same_rate(update["rate"], update["logged_rate"]) for update in record["updates"])


def differences(old: Json, new: Json, accumulation: int) -> set[Kind]:
    """For records whose samples came in the same order."""
    found = set()
    if old["planned"] != new["planned"]:
        found.add(Kind.STEPS)
    elif len(old["updates"]) != len(new["updates"]):
        found.add(Kind.GROUPING)
    if any(old["optimizer"][key] != new["optimizer"][key] for key in ("class", "settings")):
        found.add(Kind.OPTIMIZER)
    if old["optimizer"]["decayed"] != new["optimizer"]["decayed"]:
        found.add(Kind.DECAY)
    if _logs_the_rate_used(old) != _logs_the_rate_used(new):
        found.add(Kind.LOGGED_RATE)
    if len(old["updates"]) == len(new["updates"]) and old["evaluated"] != new["evaluated"]:
        last = old["updates"][-1]["step"]
        if set(old["evaluated"]) ^ set(new["evaluated"]) == {last}:
            found.add(Kind.LAST_EVALUATION)
    parted = False  # whether the two models may differ by now
    for a, b in zip(old["updates"], new["updates"], strict=False):
        now: set[Kind] = set()
        if _each(a, "place") != _each(b, "place"):
            return found | {Kind.GROUPING}
        if not _same_rate(a["rate"], b["rate"]):
            now.add(Kind.STEPS if Kind.STEPS in found else Kind.RATE)
        weights = set(_weight_differences(a, b, accumulation))
        # Once an epoch has ended, a release may count tokens over other batches than it adds up.
        is_first_epoch = a["batches"][-1]["place"][0] == 0
        now |= weights if is_first_epoch or not weights - found else {Kind.GROUPING}
        if not (now or parted or close(a["loss"], b["loss"])):
            low, high = sorted([a["loss"], b["loss"]])
            logs_the_sum = close(high / accumulation, low)
            now.add(Kind.WEIGHTING if logs_the_sum else Kind.UNEXPLAINED)
        found |= now
        parted = parted or bool(now) or not found.isdisjoint({Kind.OPTIMIZER, Kind.DECAY})
    return found
