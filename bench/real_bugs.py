#!/usr/bin/env python3
"""Measures how many bugs from IREE's history `fuzz` finds.

    bench/real_bugs.py CLONE LIST [--seed N] [--time S] [--jobs N] [--only PR...]

CLONE is a clone of iree-org/iree. LIST is a table with tabs between its
columns, whose first row names them: `pr`, `commit` (the fix), `test` (its lit
test), `bad` and `good` (the releases before and after it) and `kind`.

For each bug, `fuzz` gets the test as it was before the fix, and one core. The
bug is found if a finding fails on the bad release and not on the good one.
Results are kept in --out, and a bug that has one there is not run again.
"""

import argparse
import csv
import json
import os
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOL = Path(os.environ.get("FORALL_BIN", ROOT / "build" / "bin")) / "forall-fuzz"
SILENT_KINDS = ("silent", "race")


def install(release: str) -> str:
    """The path of the `iree-opt` of a release."""
    command = [str(ROOT / "ci" / "compilers.sh"), f"iree-{release}"]
    return subprocess.check_output(command, text=True).strip()


def check(case: Path, target: str) -> tuple[str, str]:
    """The verdict of a case, and the stage at which it was reached."""
    command = [str(TOOL), "check", "--json", "--target", target, str(case)]
    output = subprocess.run(command, capture_output=True, check=False).stdout
    result = json.loads(output.splitlines()[0]) if output else {}
    return result.get("verdict", "error"), result.get("stage", "")


def shows_fix(case: Path, bad: str, good: str) -> bool:
    """Whether the good release is seen to be rid of the bad one's failure."""
    before, (after, stage) = check(case, bad)[0], check(case, good)
    if before in ("crash", "hang", "invalid-ir"):
        # Valid IR is enough, if the release has read the case.
        compiles = after == "unsupported" and stage in ("reference", "interp")
        return after in ("pass", "declined") or compiles
    is_wrong = before in ("mismatch", "undefined", "race", "divergence")
    return is_wrong and after in ("pass", "declined")


def search(
    bug: dict[str, str], tools: dict[str, str], flags: argparse.Namespace
) -> dict[str, str]:
    """Fuzzes until a finding shows the bug, or the time is up."""
    folder = flags.out / f"{bug['pr']}-seed-{flags.seed}"
    kept = folder / "result.json"
    if kept.exists():
        return dict(json.loads(kept.read_text()))
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    test = folder / Path(bug["test"]).name
    before_fix = f"{bug['commit']}^:{bug['test']}"
    test.write_bytes(
        subprocess.check_output(["git", "-C", flags.clone, "show", before_fix])
    )
    bad, good = tools[bug["bad"]], tools[bug["good"]]
    command = [str(TOOL), "fuzz", str(test), f"--target={bad}", "--jobs=1"]
    command += [f"--seed={flags.seed}", f"--time={flags.time}s", f"--out={folder}/run"]
    result = {"title": "", "seconds": ""}
    tried: set[Path] = set()
    with (folder / "log").open("w") as log:
        fuzz = subprocess.Popen(command, stdout=log, stderr=log)
        has_ended = False
        while not has_ended and not result["title"]:
            time.sleep(0.5)
            has_ended = fuzz.poll() is not None
            cases = set(folder.glob("run/findings/*/case.mlir"))
            cases |= set(folder.glob("run/findings/*/variant-*.mlir"))
            for case in sorted(cases - tried):
                tried.add(case)
                if shows_fix(case, bad, good):
                    finding = json.loads((case.parent / "finding.json").read_text())
                    seconds = f"{finding['found_after_seconds']:.0f} s"
                    result = {"title": finding["title"], "seconds": seconds}
                    break
        fuzz.send_signal(signal.SIGINT)
        fuzz.wait()
    kept.write_text(json.dumps(result))
    return result


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("list", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--time", type=int, default=40)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--only", nargs="+")
    parser.add_argument("--out", type=Path, default=ROOT / "build" / "real-bugs")
    flags = parser.parse_args()
    with flags.list.open(encoding="utf-8-sig", newline="") as table:
        bugs = list(csv.DictReader(table, delimiter="\t"))
    bugs = [bug for bug in bugs if not flags.only or bug["pr"] in flags.only]
    releases = {bug[side] for bug in bugs for side in ("bad", "good")}
    tools = {release: install(release) for release in sorted(releases)}

    found = []
    with ThreadPoolExecutor(flags.jobs) as pool:
        results = pool.map(lambda bug: search(bug, tools, flags), bugs)
        for bug, result in zip(bugs, results, strict=True):
            what = f"{result['seconds']:>5}  {result['title']}"
            print(
                f"{bug['pr']:>6} {bug['kind']:<10}",
                what if result["title"] else "missed",
                flush=True,
            )
            found += [bug] if result["title"] else []
    silent = [
        sum(bug["kind"] in SILENT_KINDS for bug in some) for some in (found, bugs)
    ]
    print(
        f"seed {flags.seed}: found {len(found)} of {len(bugs)} bugs,",
        f"and {silent[0]} of the {silent[1]} silent ones and races",
    )


if __name__ == "__main__":
    main()
