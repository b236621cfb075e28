python -m http.server --bind 127.0.0.1
python serve.py --seed random --debug
