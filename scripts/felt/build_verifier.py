"""Write verifier.html: one page from verifier/ and the felt's own checking modules.

A page opened from disk cannot load modules, so they are joined into one script. It is not minified:
whoever relies on the verifier should be able to read it.
"""

import re
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

SOURCES = Path(__file__).resolve().parent / "verifier"
TARGET = SOURCES.parents[2] / "app" / "thirtysix" / "felt" / "verifier.html"

_IMPORT = re.compile(r'^import \{[^}]*\} from "([^"]+)";\n', re.MULTILINE)
_LATE_IMPORT = re.compile(r'^\t+const \{[^}]*\} = await import\("([^"]+)"\);\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def build() -> str:
    modules: dict[Path, str] = {}
    _gather(SOURCES / "page.js", modules)
    script = "\n" + "\n".join(modules.values())
    style = "\n" + (SOURCES / "page.css").read_text(encoding="utf-8")
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; img-src data:; "
        "worker-src blob:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    parts = {"POLICY": policy, "STYLE": style, "SCRIPT": script}
    page = (SOURCES / "page.html").read_text(encoding="utf-8")
    return re.sub("@([A-Z]+)@", lambda found: parts[found[1]], page)


def _gather(path: Path, modules: dict[Path, str]) -> None:
    """Add a module after those that it imports. All share one scope, so names must not repeat."""
    if path in modules:
        return
    source = path.read_text(encoding="utf-8")
    for imported in _IMPORT.findall(source) + _LATE_IMPORT.findall(source):
        _gather((path.parent / imported).resolve(), modules)
    for dropped in (_IMPORT, _LATE_IMPORT, _EXPORT):
        source = dropped.sub("", source)
    modules[path] = source.replace("\n\n\n", "\n\n")


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


if __name__ == "__main__":
    TARGET.write_text(build(), encoding="utf-8", newline="\n")
