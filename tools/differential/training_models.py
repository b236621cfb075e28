"""Tiny real models with fixed weights, and their samples. Import it in a release's Python."""

from __future__ import annotations

import dataclasses
import random
import zlib
from typing import Any

import numpy as np
import torch
import transformers

_VOCABULARY, _WIDTH, _CLASSES = 128, 8, 3
_IGNORED = -100
_COMMON = {"vocab_size": _VOCABULARY, "num_hidden_layers": 1, "num_attention_heads": 2}
_LAYERS = {**_COMMON, "hidden_size": _WIDTH, "intermediate_size": 16, "max_position_embeddings": 16}
_GPT2 = {**_COMMON, "n_embd": _WIDTH, "embd_pdrop": 0.0, "attn_pdrop": 0.0, "resid_pdrop": 0.0}
_BERT = {**_LAYERS, "hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}


@dataclasses.dataclass(frozen=True)
class Model:
    cls: str
    config: dict[str, Any]
    classifies: bool = False


MODELS = {
    "gpt2": Model("GPT2LMHeadModel", {**_GPT2, "n_positions": 16}),
    "llama": Model("LlamaForCausalLM", _LAYERS),
    "mistral": Model("MistralForCausalLM", {**_LAYERS, "num_key_value_heads": 2}),
    "qwen2": Model("Qwen2ForCausalLM", {**_LAYERS, "num_key_value_heads": 2}),
    "bert": Model("BertForSequenceClassification", {**_BERT, "num_labels": _CLASSES}, True),
}


def build(name: str) -> Any:
    """The weights follow from their names, so that every release starts from the same."""
    cls = getattr(transformers, MODELS[name].cls)
    model = cls(cls.config_class(**MODELS[name].config, use_cache=False, tie_word_embeddings=False))
    for key, weight in model.named_parameters():
        values = np.random.RandomState(zlib.crc32(key.encode())).normal(0, 0.3, weight.shape)
        is_gain = weight.dim() == 1 and key.endswith("weight")
        weight.data = torch.tensor((values + is_gain).tolist())
        # A key's bias has no true gradient, and Adafactor would blow up the rounding errors.
        if key.endswith(("c_attn.bias", "key.bias")):
            weight.register_hook(torch.zeros_like)
    return model


class Samples(torch.utils.data.Dataset):  # type: ignore[misc]
    """Texts of uneven length. The first token tells which sample it is."""

    def __init__(self, model: str, size: int) -> None:
        self.rows = []
        for index in range(size):
            rng = random.Random(index)
            tokens = [index + 1, *rng.choices(range(1, 12), k=rng.randint(2, 9))]
            labels = tokens[1] % _CLASSES if MODELS[model].classifies else tokens
            self.rows.append({"input_ids": tokens, "labels": labels})

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: int) -> dict[str, Any]:
        return self.rows[index]

    @staticmethod
    def indices_of(tokens: Any) -> list[int]:
        return [first - 1 for first in tokens[:, 0].tolist()]


def collate(rows: list[dict[str, Any]]) -> dict[str, Any]:
    width = max(len(row["input_ids"]) for row in rows)

    def padded(key: str, filler: int) -> Any:
        values = [row[key] for row in rows]
        if isinstance(values[0], list):
            values = [value + [filler] * (width - len(value)) for value in values]
        return torch.tensor(values)

    tokens = padded("input_ids", 0)
    mask = (tokens != 0).long()
    return {"input_ids": tokens, "attention_mask": mask, "labels": padded("labels", _IGNORED)}


def mean_loss(logits: Any, labels: Any, smoothing: float, shift: bool) -> Any:
    if shift and labels.dim() == 2:
        logits, labels = logits[:, :-1], labels[:, 1:]
    return torch.nn.functional.cross_entropy(
        logits.flatten(0, -2), labels.flatten(), label_smoothing=smoothing
    )
