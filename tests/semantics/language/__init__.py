"""The syntax of weft models, as a tree and as text."""
