"""Writes names.md and examples.md from a release. Usage: python3 store.py PATH/TO/ITS/SOURCE

First run this there, for the list of public items:

    RUSTC_BOOTSTRAP=1 RUSTDOCFLAGS="-Z unstable-options --output-format json" \\
        cargo doc --workspace --exclude isnork --no-deps
"""

import json
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

RELEASE = Path(sys.argv[1])
HERE = Path(__file__).resolve().parent
Index = dict[str, Any]


def members(index: Index, item: Any) -> list[int]:
    """What a module holds, and a type's fields, variants and own methods."""
    ((kind, inner),) = item["inner"].items()
    if kind in ("module", "trait"):
        return list(inner["items"])
    if kind not in ("struct", "enum"):
        return []
    shape = inner.get("kind")
    fields = shape["plain"]["fields"] if isinstance(shape, dict) and "plain" in shape else []
    blocks = [index[str(block)]["inner"]["impl"] for block in inner["impls"]]
    own = [member for block in blocks if not block["trait"] for member in block["items"]]
    return [*fields, *inner.get("variants", []), *own]


def names(index: Index, parent: Any, path: str) -> Iterator[str]:
    for member in members(index, parent):
        item = index[str(member)]
        name = item["name"]
        if use := item["inner"].get("use"):
            name, item = use["name"], index.get(str(use["id"]))
            if use["is_glob"]:
                yield from names(index, item, path) if item else ()
                continue
        kind = next(iter(item["inner"])) if item else ""
        prefix = {"struct_field": "field@", "function": "fn@", "module": "mod@"}.get(kind, "")
        yield f"{prefix}{path}::{name}"
        if item:
            yield from names(index, item, f"{path}::{name}")


with (HERE / "names.md").open("w") as out:
    for crate in sorted(RELEASE.glob("target/doc/*.json")):
        docs = json.loads(crate.read_text())
        for name in names(docs["index"], docs["index"][str(docs["root"])], crate.stem):
            print(f"[`{name}`]", file=out)

with (HERE / "examples.md").open("w") as out:
    for source in sorted(RELEASE.glob("**/src/**/*.rs")):
        comments = "\n".join(re.findall(r"^ *//[/!] ?(.*)", source.read_text(), re.MULTILINE))
        for block in re.findall(r"^```.*?^```", comments, re.MULTILINE | re.DOTALL):
            # The one example that is not run needs the feature `mumble`, and so cmake.
            if block.startswith("```\n"):
                print(f"{source.relative_to(RELEASE)}:\n\n{block}\n", file=out)

for example in RELEASE.glob("examples/*/src/main.rs"):
    shutil.copyfile(example, HERE / "examples" / f"{example.parents[1].name}.rs")
