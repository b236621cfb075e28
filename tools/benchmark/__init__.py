"""Times trainargs beside its alternatives."""
