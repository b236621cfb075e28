#!/bin/bash
# trainargs: ignore[deprecated-key]
torchrun --nproc_per_node 2 train.py --output_dir out \
  --per_device_train_batch_size 4 --save_strategy epoch \
  --evaluation_strategy epoch
