import argparse

import torch

parser = argparse.ArgumentParser()
parser.add_argument("--output_dir")
parser.add_argument("--per_device_train_batch_size", type=int)
parser.add_argument("--evaluation_strategy")
parser.add_argument("--warmup_ratio", type=float)
args = parser.parse_args()
print(torch.__version__, args.warmup_ratio)
