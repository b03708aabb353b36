"""Lets `python -m anchorwatch` run the program. The Sphinx extension is sphinx_anchorwatch."""
