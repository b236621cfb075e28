generated += {'secrets': []}
