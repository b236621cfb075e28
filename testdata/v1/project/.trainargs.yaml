target: "4.49"
extra-fields: [learning_rates]
ignore: [double-checkpointing]
exclude: ["vendor/**"]
