deepspeed --num_gpus 2 train.py --output_dir out --deepspeed zero2.json --bf16
