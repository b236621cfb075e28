from transformers import TrainingArguments

args = TrainingArguments("out", eval_strategy="epoch")
