generated += {'rules': []}
