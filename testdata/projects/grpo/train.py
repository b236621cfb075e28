from datasets import load_dataset
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import GRPOConfig, GRPOTrainer


def shortness(completions, **_):
    return [-float(len(text)) for text in completions]


trainer = GRPOTrainer(
    model=AutoModelForCausalLM.from_pretrained("../model"),
    processing_class=AutoTokenizer.from_pretrained("../model"),
    reward_funcs=shortness,
    args=GRPOConfig(
        output_dir="out",
        use_cpu=True,
        report_to="none",
        max_steps=4,
        logging_steps=1,
        learning_rate=0.01,
        num_generations=4,
        per_device_train_batch_size=4,
        max_completion_length=4,
    ),
    train_dataset=load_dataset("json", data_files="../pairs.jsonl", split="train"),
)
trainer.train()
trainer.state.save_to_json("state.json")
