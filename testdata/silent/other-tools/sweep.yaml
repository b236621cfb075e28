method: grid
parameters:
  learning_rate:
    values: [0.1, 0.01]
  per_device_train_batch_size:
    values: [2, 4]
  num_train_epochs:
    values: [1, 2]
