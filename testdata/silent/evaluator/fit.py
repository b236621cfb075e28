from sentence_transformers import SentenceTransformerTrainer, SentenceTransformerTrainingArguments

args = SentenceTransformerTrainingArguments("out", eval_strategy="epoch")
SentenceTransformerTrainer(model=net, args=args, train_dataset=rows, evaluator=judge).train()
