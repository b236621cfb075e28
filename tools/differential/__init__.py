"""Differential tests: the program against the real library."""
