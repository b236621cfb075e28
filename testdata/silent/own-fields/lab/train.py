from transformers import HfArgumentParser

from .options import Options


def main():
    (options,) = HfArgumentParser(Options).parse_args_into_dataclasses()
    print(options.learning_rates)
