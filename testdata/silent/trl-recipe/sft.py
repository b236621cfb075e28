from trl import ModelConfig, SFTConfig, TrlParser

args, model = TrlParser((SFTConfig, ModelConfig)).parse_args_and_config()
