"""Gives the run in a folder that many copies of its only finding."""

import json
import shutil
import sys
from pathlib import Path

run, count = Path(sys.argv[1]), int(sys.argv[2])
summary = json.loads((run / "summary.json").read_text())
(first,) = (run / "findings").iterdir()
finding = json.loads((first / "finding.json").read_text())
for number in range(1, count):
    name = finding["id"] = f"{number:010}"
    shutil.copytree(first, run / "findings" / name)
    (run / "findings" / name / "finding.json").write_text(json.dumps(finding))
    summary["findings"].append(name)
    summary["finding_hits"][name] = 1
summary["findings"].sort()
(run / "summary.json").write_text(json.dumps(summary))
