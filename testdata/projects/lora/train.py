import sys

import torch
import transformers
from datasets import load_dataset
from peft import LoraConfig, get_peft_model, prepare_model_for_int8_training
from transformers import AutoModelForCausalLM, AutoTokenizer

quantize = "--8bit" in sys.argv
model = AutoModelForCausalLM.from_pretrained("../model", load_in_8bit=quantize, torch_dtype=torch.float32)
if quantize:
    model = prepare_model_for_int8_training(model)
model = get_peft_model(model, LoraConfig(r=2, target_modules=["q_proj", "v_proj"], task_type="CAUSAL_LM"))
for name, weight in model.named_parameters():
    if "lora_A" in name:
        weight.data = torch.linspace(-1, 1, weight.numel()).reshape(weight.shape)
tokenizer = AutoTokenizer.from_pretrained("../model")
texts = load_dataset("json", data_files="../texts.jsonl", split="train")
trainer = transformers.Trainer(
    model=model,
    train_dataset=texts.map(lambda row: tokenizer(row["text"])),
    data_collator=transformers.DataCollatorForLanguageModeling(tokenizer, mlm=False),
    args=transformers.TrainingArguments(
        output_dir="out",
        no_cuda=not quantize,
        report_to="none",
        max_steps=4,
        logging_steps=1,
        learning_rate=0.05,
        per_device_train_batch_size=32,
        group_by_length=quantize,
    ),
)
trainer.train()
trainer.state.save_to_json("state.json")
