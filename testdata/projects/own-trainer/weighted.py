from torch.utils.data import SequentialSampler
from transformers import Trainer
from transformers.deepspeed import is_deepspeed_zero3_enabled


class WeightedTrainer(Trainer):
    """Adds a penalty on large logits."""

    def compute_loss(self, model, inputs, return_outputs=False):
        assert self.tokenizer is not None and not is_deepspeed_zero3_enabled()
        outputs = model(**inputs)
        loss = outputs.loss + 0.01 * outputs.logits.pow(2).mean()
        return (loss, outputs) if return_outputs else loss

    def _get_train_sampler(self):
        return SequentialSampler(self.train_dataset)

    def log(self, logs):
        super().log({**logs, "penalised": 1})
