"""Random models, by family."""
