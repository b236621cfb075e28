%YAML 1.1
---
base: &base {bf16: yes, "steps": 0x10, 'it''s': [1e-5, 1.0e-5, 010, 1:30, .inf, ~]}
run:
  <<: [*base, {seed: 1_000}]
  text: |
    two
    lines
  folded: >-
    one line
  empty:
  escaped: "\t\x41\u00e9\N"  # a comment
  list:
    - &item !!float 3
    - *item
    - ? key
      : !ENV value
...
