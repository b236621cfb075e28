accelerate launch sft.py --config recipe.yaml
