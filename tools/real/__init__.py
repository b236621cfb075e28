"""The real Transformers releases, for generating fixtures and for differential tests."""
