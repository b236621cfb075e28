import transformers

args = transformers.TrainingArguments("out", evaluation_strategy="steps", eval_steps=500)
