"""Fails unless two folders hold the same counts, and findings with the same hits."""

import json
import sys
from pathlib import Path

first, second = (json.loads(Path(p, "summary.json").read_text()) for p in sys.argv[1:])
assert first["cases"] and first["findings"]
for key in ("cases", "verdicts", "executed", "features", "finding_hits"):
    assert first[key] == second[key], (key, first[key], second[key])
for folder in sys.argv[1:]:
    assert (
        sorted(p.name for p in Path(folder, "findings").iterdir()) == first["findings"]
    )
