from transformers import Trainer, TrainingArguments


class Mine(Trainer):
    def compute_loss(self, model, inputs, *args, **kwargs):
        return super().compute_loss(model, inputs, *args, **kwargs)

    def log(self, logs, start_time=None):
        super().log(logs, start_time)


Mine(net, TrainingArguments("out")).train()
