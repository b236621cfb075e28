python train.py --output_dir out --eval_strategy epoch --per_device_train_batch_size 4 --learning_rate 3e-5
