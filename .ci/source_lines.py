"""Counts the lines of non-test source in a tree. Usage: python3 .ci/source_lines.py [FOLDER]"""

import os
import re
import sys
from collections import Counter
from pathlib import Path

SOURCE = {".rs", ".py", ".js", ".java", ".css", ".html"}
NOT_PRODUCT = {"tests", "benches", "benchmarks", "browser", "examples", "fuzz", "node_modules", "target"}
# rustfmt puts the closing brace of a top-level module in the first column.
TEST_MODULE = re.compile(r"^#\[cfg\(test\)\]\n[^\n]*mod \w+(;| \{.*?^\})\n", re.MULTILINE | re.DOTALL)

root = Path(sys.argv[1] if sys.argv[1:] else ".")
lines: Counter[str] = Counter()
for folder, folders, files in os.walk(root):
    folders[:] = [name for name in folders if name not in NOT_PRODUCT and not name.startswith(".")]
    parts = Path(folder).relative_to(root).parts
    for path in (Path(folder, name) for name in files):
        if parts and path.suffix in SOURCE and path.stem != "tests":
            crate = "/".join(parts[: 2 if parts[0] == "games" else 1])
            lines[crate] += TEST_MODULE.sub("", path.read_text(encoding="utf-8")).count("\n")
for crate, count in [*sorted(lines.items()), ("total", lines.total())]:
    print(f"{count:7,} {crate}")
