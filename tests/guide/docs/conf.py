import os
import sys

sys.path.insert(0, os.path.abspath(".."))

project = "Shapes"
extensions = ["sphinx.ext.autodoc", "sphinx.ext.viewcode"]
html_theme = "nature"
html_show_sphinx = False
