"""Puts Trunk's output, the style sheet and the boot script into one HTML file. static/boot.js undoes the packing."""

import base64
import gzip
import hashlib
import lzma
import re
import shutil
from pathlib import Path

BUILT = Path("target/trunk")
STATIC = Path("static")
DIST = Path("dist")


def base85(data: bytes) -> str:
    """Ascii85 with `~` in place of `<`, so that the text can never end its script element. The length comes first."""
    text = base64.a85encode(len(data).to_bytes(4, "big") + data, pad=True).decode()
    return text.replace("z", "!!!!!").replace("<", "~")


def policy_hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def page() -> str:
    glue = (BUILT / "plan-doctor-web.js").read_text(encoding="utf-8")
    engine = glue.encode() + b"\0" + (BUILT / "plan-doctor-web_bg.wasm").read_bytes()
    tuning = [{"id": lzma.FILTER_LZMA1, "preset": 9 | lzma.PRESET_EXTREME, "pb": 0, "dict_size": 1 << 22}]
    script = (STATIC / "boot.js").read_text(encoding="utf-8")
    style = (STATIC / "style.css").read_text(encoding="utf-8")
    parts = {
        "script": script,
        "style": style,
        "script-hash": policy_hash(script),
        "style-hash": policy_hash(style),
        "glue-hash": policy_hash(glue),
        "unpacker": base85(gzip.compress((BUILT / "unpack.wasm").read_bytes(), mtime=0)),
        "engine": base85(lzma.compress(engine, lzma.FORMAT_ALONE, filters=tuning)),
    }
    # With no final newline, the file is exactly what a browser serialises, and so what the page saves of itself.
    template = (STATIC / "page.html").read_text(encoding="utf-8").rstrip("\n")
    return re.sub(r"\{\{([a-z-]+)\}\}", lambda name: parts[name[1]], template)


def main() -> None:
    html = page().encode()
    shutil.rmtree(DIST, ignore_errors=True)
    DIST.mkdir()
    for name in ("plan-doctor.html", "index.html"):
        (DIST / name).write_bytes(html)
    (DIST / "plan-doctor.html.sha256").write_text(f"{hashlib.sha256(html).hexdigest()}  plan-doctor.html\n")


if __name__ == "__main__":
    main()
