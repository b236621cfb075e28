import transformers
from datasets import load_dataset
from trl import DPOTrainer

(args,) = transformers.HfArgumentParser(transformers.TrainingArguments).parse_json_file("run.json")
trainer = DPOTrainer(
    transformers.AutoModelForCausalLM.from_pretrained("../model"),
    transformers.AutoModelForCausalLM.from_pretrained("../model"),
    args=args,
    beta=0.5,
    max_length=64,
    tokenizer=transformers.AutoTokenizer.from_pretrained("../model"),
    train_dataset=load_dataset("json", data_files="../pairs.jsonl", split="train"),
)
trainer.train()
trainer.state.save_to_json("state.json")
