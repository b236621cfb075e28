from options import TrainingArguments

args = TrainingArguments(warmup_ratio=0.1, evaluation_strategy="often")
print(args.warmup_ratio)
