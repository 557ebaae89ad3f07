"""A TypeScript program compiles against the OpenAPI document, and spins."""

import json
import shutil
import subprocess
from pathlib import Path

from tests.harness.needs import need
from tests.harness.play import Punter

HERE = Path(__file__).parent


def test_generated_types_compile_a_spin_and_tell_entries_apart(demo, tmp_path):
    need(shutil.which("npm"), "npm is not on PATH")
    for name in ("package.json", "package-lock.json", "play.ts"):
        shutil.copy(HERE / name, tmp_path)
    (tmp_path / "openapi.json").write_bytes(demo.anyone.get("/openapi.json").content)

    def run(command):
        done = subprocess.run(command.split(), cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run("npm ci --no-audit --no-fund --ignore-scripts")
    run("npm exec --no -- openapi-typescript openapi.json -o api.d.ts")
    run("npm exec --no -- tsc --strict --skipLibCheck --module nodenext --target es2022 play.ts")
    punter = Punter(demo, 500)
    punter.rig("17")
    assert json.loads(run(f"node play.js {demo.url} {punter.id} {punter.token}")) == [
        1800,
        "below_minimum",
        ["spin 17 win true", "rotation", "deposit 500", "created"],
    ]
