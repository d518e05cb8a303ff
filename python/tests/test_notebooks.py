import doctest
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("name", "shows"),
    [
        ("additive", "quadratic"),
        ("partizan", "strong-left"),
        ("euler-310", "2586528661783"),
        ("theorems", "every member"),
    ],
)
def test_a_notebook_runs(name, shows, tmp_path):
    notebook = nbformat.read(ROOT / "python" / "notebooks" / f"{name}.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert shows in str(outputs) and "data:image/png" in str(outputs)


def test_the_manual_shows_true_results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "python.md").read_text("utf-8").replace("```", "\n")
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0))
    assert result.attempted > 10 and result.failed == 0
