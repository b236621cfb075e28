# /// script
# dependencies = ["transformers==4.30.2"]
# ///
from transformers import TrainingArguments

args = TrainingArguments("out", evaluation_strategy="no", no_cuda=True)
