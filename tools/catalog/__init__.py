"""Generates the data in schemas/ from upstream source, and compiles it into C++ tables."""
