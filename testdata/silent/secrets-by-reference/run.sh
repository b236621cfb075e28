export HF_TOKEN="$(cat ~/.token)"
python train.py
