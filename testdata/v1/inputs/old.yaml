output_dir: out
evaluation_strategy: epoch
learning_rate: 2.0e-5
logging_dir: logs
group_by_length: true
