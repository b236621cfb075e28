import transformers
from packaging import version
from transformers import Trainer, TrainingArguments

try:
    from transformers.integrations.deepspeed import is_deepspeed_zero3_enabled
except ImportError:
    from transformers.deepspeed import is_deepspeed_zero3_enabled

args = TrainingArguments("out", eval_strategy="no")
if version.parse(transformers.__version__) < version.parse("4.46"):
    trainer = Trainer(net, args, tokenizer=tok)
else:
    trainer = Trainer(net, args, processing_class=tok)
