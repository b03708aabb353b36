# As sphinx-quickstart's, it hands every target to Sphinx.
%:
	@sphinx-build -M $@ . _build $(SPHINXOPTS)

Makefile: ;
