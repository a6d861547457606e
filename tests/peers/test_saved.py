"""What `save` writes, read by pandas and set by LaTeX; and what pandas writes, read by `load`."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import pandas as pd

FRAME = pd.DataFrame(
    {
        "when": pd.to_datetime(["2024-01-31 00:00:00.0", None, "2024-02-01 06:30:00.5"]),
        "mean": [0.1 + 0.2, float("nan"), -1.234],
        "Größe (m)": [1.0, float("inf"), 1e-300],
        "label": ["10a", 'north, "upper"', "Total"],
    }
)


class Saved(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_here(self, *command):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, check=False)
        self.assertEqual(done.returncode, 0, (done.stdout[-800:], done.stderr))
        return done.stdout

    def orthofit(self, code):
        return self.run_here(os.environ["ORTHOFIT"], "-e", code)

    def test_pandas_reads_back_a_table(self):
        FRAME.to_csv(self.folder / "in.csv", index=False)
        self.orthofit('t = load "in.csv" rows=3; save t "t.csv"; save t "t.tsv"; save t "t.json"')
        for read in [
            pd.read_csv(self.folder / "t.csv"),
            pd.read_csv(self.folder / "t.tsv", sep="\t"),
            pd.read_json(self.folder / "t.json", precise_float=True),
        ]:
            read["when"] = pd.to_datetime(read["when"])
            pd.testing.assert_frame_equal(read, FRAME, check_exact=True, check_dtype=False)

    def test_load_reads_each_json_of_pandas(self):
        frame = pd.DataFrame({"y": [1.5, None, 3], "k": ["u", "v", None]})
        forms = [{"orient": name} for name in ["columns", "index", "records", "split"]]
        forms += [{"orient": "table", "index": False}, {"orient": "records", "lines": True}]
        for form in forms:
            frame.to_json(self.folder / "t.json", **form)
            read = json.loads(self.orthofit('print json(load("t.json"))'))
            self.assertEqual(read, {"y": [1.5, None, 3], "k": ["u", "v", ""]}, form)

    def test_latex_sets_any_name(self):
        # Latin, Greek, Cyrillic, punctuation, scripts, mathematics, and some Chinese.
        codes = [*range(0x21, 0x460), *range(0x2000, 0x2300), *range(0x4E00, 0x4E10)]
        names = [2 * chr(code) + "a" for code in codes]
        (self.folder / "t.json").write_text(json.dumps({"ϕ′": names}))
        self.orthofit(
            'save load("t.json") "t.tex"\nsave fit(1960..1969, sin(0..9), degree=3) "f.tex"'
        )
        document = r"\documentclass{article}\begin{document}\input{f}\setbox0\hbox{\input{t}}"
        (self.folder / "paper.tex").write_text(document + r"\end{document}")
        self.run_here("pdflatex", "-halt-on-error", "paper.tex")
