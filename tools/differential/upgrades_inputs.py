"""Writes a tiny model and its data into the working folder. Run it in the oldest stack's Python."""

import json
import random
from pathlib import Path

import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

WORDS = [f"w{number}" for number in range(28)]
ROWS = 32


def main() -> None:
    vocabulary = {word: at for at, word in enumerate(["<pad>", "<s>", "</s>", "<unk>", *WORDS])}
    splitter = Tokenizer(models.WordLevel(vocabulary, "<unk>"))
    splitter.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    special = {"pad_token": "<pad>", "bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>"}
    PreTrainedTokenizerFast(
        tokenizer_object=splitter, model_input_names=["input_ids", "attention_mask"], **special
    ).save_pretrained("model")
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
    config = LlamaConfig(
        vocab_size=len(vocabulary), num_hidden_layers=2, initializer_range=0.3, **sizes
    )
    # As most published models are. Transformers 5 would go on training it so.
    LlamaForCausalLM(config).to(torch.bfloat16).save_pretrained("model")

    draw = random.Random(0)

    def text(least: int) -> str:
        return " ".join(draw.choices(WORDS, k=draw.randint(least, least + 4)))

    texts = [{"text": text(8)} for _ in range(ROWS)]
    pairs = [
        {"prompt": text(3), "chosen": f" {text(2)}", "rejected": f" {text(2)}"} for _ in range(ROWS)
    ]
    for name, rows in (("texts.jsonl", texts), ("pairs.jsonl", pairs)):
        Path(name).write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")


if __name__ == "__main__":
    main()
