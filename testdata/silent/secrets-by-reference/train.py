import os

from transformers import TrainingArguments

args = TrainingArguments("out", hub_token=os.environ["HF_TOKEN"])
