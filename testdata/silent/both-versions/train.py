import inspect

from transformers import Trainer, TrainingArguments

if "eval_strategy" in inspect.signature(TrainingArguments).parameters:
    args = TrainingArguments("out", eval_strategy="epoch")
else:
    args = TrainingArguments("out", evaluation_strategy="epoch")


def make(model, tokenizer):
    try:
        return Trainer(model=model, args=args, processing_class=tokenizer)
    except TypeError:
        return Trainer(model=model, args=args, tokenizer=tokenizer)
