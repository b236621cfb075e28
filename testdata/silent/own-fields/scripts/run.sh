cd "$(dirname "$0")/.."
torchrun --nproc_per_node 2 start.py --output_dir out --per_device_train_batch_size 2 \
  --save_strategy epoch --model_max_length 64 --learning_rates 1,2
