"""The example notebooks, and one that `orthofit report` writes, in Jupyter's own tools."""

import copy
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbconvert import HTMLExporter

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def shown(notebook):
    """What each cell shows, as plain text. A finished progress bar shows none."""
    return [
        "".join(
            output.get("text") or output.get("data", {}).get("text/plain", "")
            for output in cell.get("outputs", [])
        )
        for cell in notebook.cells
    ]


class Notebooks(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = shutil.copytree(EXAMPLES, Path(scratch.name) / "examples")

    def check(self, path):
        """Validates a notebook, runs it again if it is ours, and exports it."""
        saved = nbformat.read(path, as_version=4)
        nbformat.validate(saved)
        cells = [cell for cell in saved.cells if cell.cell_type == "code"]
        outputs = [output for cell in cells for output in cell.outputs]
        self.assertTrue(all(cell.execution_count for cell in cells))
        self.assertNotIn("error", [output.output_type for output in outputs])
        if saved.metadata.kernelspec.name == "orthofit":
            client = NotebookClient(copy.deepcopy(saved), timeout=300)
            advice = "refresh it with `jupyter execute --inplace`"
            self.assertEqual(shown(client.execute(cwd=self.folder)), shown(saved), advice)
        page, _ = HTMLExporter().from_notebook_node(saved)
        self.assertIn("data:image/png;base64,iVBORw0KGgo", page)

    def test_examples(self):
        paths = sorted(self.folder.rglob("*.ipynb"))
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.name):
                self.check(path)

    def test_report(self):
        script, notebook = (self.folder / name for name in ["regression_puzzle.ofit", "r.ipynb"])
        subprocess.run([os.environ["ORTHOFIT"], "report", script, "-o", notebook], check=True)
        self.check(notebook)
