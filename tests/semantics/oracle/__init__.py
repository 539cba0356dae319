"""What a model means, worked out from its syntax as docs/language.md describes it."""
