mkdir -p out
python train.py \
  --output_dir out \
  --overwrite_output_dir \
  --no_cuda True \
  --evaluation_strategy no \
  --save_strategy no \
  --logging_dir logs \
  --logging_steps 1 \
  --max_steps 4 \
  --optim sgd \
  --max_grad_norm 100 \
  --learning_rate 0.2 \
  --warmup_ratio 0.25 \
  --per_device_train_batch_size 2 \
  --gradient_accumulation_steps 4
