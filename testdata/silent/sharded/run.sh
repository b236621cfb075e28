accelerate launch --config_file launch.yaml fit.py --output_dir out --save_strategy no
