output_dir: out
evaluation_strategy: epoch
learning_rate: 7e-6
lr_scheduler_type: cosin
