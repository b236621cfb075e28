import os
from dataclasses import dataclass

import torch
import transformers
from datasets import load_dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, HfArgumentParser, TrainingArguments

from weighted import WeightedTrainer


@dataclass
class Job:
    model: str = "../model"
    use_cache: bool = False


def main():
    job, args = HfArgumentParser((Job, TrainingArguments)).parse_args_into_dataclasses()
    if os.path.isdir(args.output_dir) and not args.overwrite_output_dir:
        raise SystemExit("the folder is there already")
    tokenizer = AutoTokenizer.from_pretrained(job.model, use_auth_token=False)
    model = AutoModelForCausalLM.from_pretrained(job.model, use_cache=job.use_cache)
    texts = load_dataset("json", data_files="../texts.jsonl", split="train")
    trainer = WeightedTrainer(
        model=model,
        tokenizer=tokenizer,
        args=args,
        train_dataset=texts.map(lambda row: tokenizer(row["text"]), remove_columns=["text"]),
        data_collator=transformers.DataCollatorForLanguageModeling(tokenizer, mlm=False),
    )
    torch.manual_seed(0)
    trainer.train()
    trainer.state.save_to_json("state.json")


main()
