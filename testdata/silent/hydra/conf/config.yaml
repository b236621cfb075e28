defaults:
  - _self_
rate: 3e-4
training_args:
  _target_: transformers.TrainingArguments
  output_dir: ???
  learning_rate: ${rate}
  save_strategy: epoch
  weight_decay: 1e-2
