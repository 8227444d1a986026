"""Opens a report in Chromium, and prints as JSON what the page then shows."""

import html
import re
import subprocess
import sys
import tempfile
from pathlib import Path

# The report allows no script, so a page around it does the looking.
OUTER = """<iframe src="{url}" width="1200" height="800" onload="look(this)"></iframe>
<output></output>
<script>
function look(frame) {
  const page = frame.contentDocument;
  const all = (selector) => [...page.querySelectorAll(selector)];
  const findings = all("details.entry[id]");
  const seen = {
    findings: findings.length,
    shown_diffs: all(".diff").filter((diff) => diff.checkVisibility()).length,
    blamed: all(".diff .blamed").length,
    added: all(".diff .added").length,
    timeline: all(".timeline span").map((box) => getComputedStyle(box).backgroundColor),
    requests: frame.contentWindow.performance.getEntriesByType("resource").length,
    height: page.body.scrollHeight,
    too_wide: page.documentElement.scrollWidth > 1200,
  };
  findings.at(-1).querySelector("summary").click();
  seen.opens_last = findings.at(-1).querySelector(".diff").checkVisibility();
  document.querySelector("output").textContent = JSON.stringify(seen);
}
</script>"""

with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    outer = Path(folder, "outer.html")
    outer.write_text(OUTER.replace("{url}", Path(sys.argv[1]).resolve().as_uri()))
    dump = subprocess.check_output(
        [
            "chromium",
            "--headless",
            "--no-sandbox",
            "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            "--allow-file-access-from-files",
            f"--user-data-dir={folder}/profile",
            "--dump-dom",
            outer.as_uri(),
        ],
        text=True,
        timeout=300,
    )
print(html.unescape(re.search("<output>(.+?)</output>", dump)[1]))
