from transformers import Trainer, TrainingArguments


def fit(model, tokenizer, rows):
    args = TrainingArguments("out", evaluation_strategy="epoch", warmup_ratio=0.05)
    Trainer(model=model, args=args, tokenizer=tokenizer, eval_dataset=rows).train()
