"""Runs the `console` blocks of Markdown files, and fails where the output differs.

A line that starts with `$ ` is a command. The lines below it must be lines of its
output, in that order. `...` stands for any text.
"""

import re
import subprocess
import sys
from pathlib import Path

for page in sys.argv[1:]:
    blocks = re.findall(r"```console\n(.*?)```", Path(page).read_text(), re.DOTALL)
    assert blocks, f"{page} has no example"
    for example in re.split(r"^\$ ", "".join(blocks), flags=re.MULTILINE)[1:]:
        command, *shown = example.replace("\\\n", " ").splitlines()
        run = subprocess.run(
            ["bash", "-c", command], stdout=subprocess.PIPE, text=True, check=False
        )
        print(f"$ {command}\n{run.stdout}")
        assert run.returncode in (0, 1), f"{page}: exit {run.returncode}"
        printed = iter(run.stdout.splitlines())
        for line in shown:
            pattern = ".*".join(map(re.escape, line.split("...")))
            if line != "..." and not any(re.fullmatch(pattern, own) for own in printed):
                sys.exit(f"{page}: not printed: {line}")
