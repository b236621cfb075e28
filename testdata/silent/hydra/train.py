import hydra


@hydra.main(config_path="conf", config_name="config")
def main(config):
    return hydra.utils.instantiate(config.training_args)
