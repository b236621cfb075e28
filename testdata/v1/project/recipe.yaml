output_dir: out
learning_rates: [0.1, 0.2]
learning_rate: 7e-6  # trainargs: ignore[yaml-exponent]
# trainargs: ignore
evaluation_strategy: epoch
logging_dir: logs
gradient_checkpointing: true
fsdp: full_shard
