model_name_or_path: tiny
output_dir: out
per_device_train_batch_size: 2
save_strategy: epoch
learning_rate: 2e-5
max_length: 128
