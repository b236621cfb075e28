from datasets import load_dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, TrainingArguments
from trl import SFTTrainer

args = TrainingArguments(
    output_dir="out",
    use_cpu=True,
    report_to=None,
    max_steps=4,
    logging_steps=1,
    learning_rate=0.01,
    per_device_train_batch_size=32,
    group_by_length=False,
)
trainer = SFTTrainer(
    AutoModelForCausalLM.from_pretrained("../model"),
    args=args,
    tokenizer=AutoTokenizer.from_pretrained("../model"),
    train_dataset=load_dataset("json", data_files="../texts.jsonl", split="train"),
    dataset_text_field="text",
    max_seq_length=6,  # every text is longer
)
trainer.train()
trainer.state.save_to_json("state.json")
