"""Causes and repair on real sites, where CORPUS names them."""

import re
import shutil
from urllib.parse import unquote, urljoin

import pytest

from support.program import check, run
from test_answers import needs_corpus, tree  # noqa: F401

pytestmark = needs_corpus


@pytest.mark.parametrize("name, lines, errors", [
    ("flamegpu2", 120, 43), ("pytorch-master-2020-05", 60, 13)])
def test_a_short_report_and_its_repair(tree, tmp_path, name, lines, errors):  # noqa: F811
    assert len(run(tree(name), "--offline").stdout.splitlines()) <= lines
    copy = shutil.copytree(tree(name), tmp_path / "copy")
    report = check(copy, "--repair")
    assert report.summary["errors"] <= errors and check(copy).findings == report.findings
    shutil.rmtree(copy)


def test_each_repaired_docs_link_has_a_link_that_leads_back(tree, tmp_path):  # noqa: F811
    def docs_links(folder):
        return {(str(file.relative_to(folder)), block, href)
                for file in folder.glob("_modules/**/*.html")
                for block, href in re.findall(r'id="([^"]*)"><a class="viewcode-back" href="(.*?)"',
                                              file.read_text())}

    copy = shutil.copytree(tree("pytorch-master-2020-05"), tmp_path / "copy")
    run(copy, "--offline", "--repair")
    repaired = docs_links(copy) - docs_links(tree("pytorch-master-2020-05"))
    assert len(repaired) >= 50
    for listing, block, href in repaired:
        page, name = urljoin(listing, href).split("#")
        term = re.search(f'<dt id="{re.escape(unquote(name))}">(.*?)</dt>',
                         (copy / page).read_text(), re.S)[1]
        back = re.search(r'href="([^"]*)"><span class="viewcode-link"', term)[1]
        assert urljoin(page, back) == f"{listing}#{block}"
