from transformers import Trainer, TrainingArguments


def train(model, tokenizer, data):
    args = TrainingArguments("out", evaluation_strategy="epoch", warmup_ratio=0.1)
    Trainer(model, args, train_dataset=data, eval_dataset=data, tokenizer=tokenizer).train()
