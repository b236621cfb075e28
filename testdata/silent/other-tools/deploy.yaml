kind: Job
metadata:
  name: train
---
kind: Service
seed: none
debug: verbose
