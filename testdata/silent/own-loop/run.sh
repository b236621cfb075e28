python train.py --output_dir out --per_device_train_batch_size 2 \
  --evaluation_strategy sometimes --warmup_ratio 0.1
