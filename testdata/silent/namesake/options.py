from dataclasses import dataclass


@dataclass
class TrainingArguments:
    output_dir: str = "out"
    warmup_ratio: float = 0.0
    evaluation_strategy: str = "never"
