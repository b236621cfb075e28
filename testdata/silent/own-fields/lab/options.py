from dataclasses import dataclass

import transformers


@dataclass
class Base(transformers.TrainingArguments):
    model_max_length: int = 512


@dataclass
class Options(Base):
    learning_rates: str = ""
