!!python/object:transformers.training_args.TrainingArguments
optim: !!python/object/apply:transformers.training_args.OptimizerNames
- adamw_torch
output_dir: !!python/object/apply:pathlib.PosixPath [runs, a]
betas: !!python/tuple [0.9, 0.999]
dtype: !!python/name:torch.bfloat16 ''
hub_token: null
