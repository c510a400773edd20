"""Bakes every heightmap in a folder with the recipe that `snowbake inspect` suggests.

Usage: corpus.py SNOWBAKE FOLDER OUT
"""

import json
import subprocess
import sys
from pathlib import Path

PICTURES = {".png", ".tif", ".tiff", ".exr", ".jpg", ".jpeg", ".tga"}
SUFFIXES = PICTURES | {".asc", ".raw", ".r8", ".r16", ".r32"}


def bake(snowbake: str, path: Path, out: Path) -> bool:
    """Prints a line about one file, and says whether it gave a sound mesh."""

    def run(*args: str | Path) -> subprocess.CompletedProcess[str]:
        command = [snowbake, *args, "--stats=json"]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    result = run("inspect", path.resolve())
    if result.returncode == 0:
        heightmap = json.loads(result.stdout)["heightmaps"][0]["recipe"]
        recipe = out / f"{path.name.replace('.', '_')}.bake.json"
        recipe.write_text(json.dumps({"heightmap": heightmap, "sprites": False}))
        result = run("bake", "--quiet", recipe, "--out", out)
    if result.returncode != 0:
        print(f"{path.name}: failed: {result.stderr.strip()}")
        return False
    level = json.loads(result.stdout)["levels"][0]
    low, high = (level["bounds"][end][1] for end in ("min", "max"))
    faults: int = level["cracks"] + level["non_manifold_edges"]
    print(f"{path.name}: {low:.2f} to {high:.2f} m, {faults} faulty edges")
    for warning in level["warnings"]:
        print(f"  warning: {warning}")
    return faults == 0


def main() -> int:
    """Returns the exit status: 1 if any file failed, or if there were none."""
    snowbake, folder, out = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    out.mkdir(parents=True, exist_ok=True)
    paths = sorted(path for path in folder.iterdir() if path.suffix.lower() in SUFFIXES)
    baked = sum(bake(snowbake, path, out) for path in paths)
    print(f"{baked} of {len(paths)} heightmaps baked")
    return 0 if paths and baked == len(paths) else 1


if __name__ == "__main__":
    sys.exit(main())
