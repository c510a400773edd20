"""What a change to the baseline's sample costs: baked again, and in the live viewer."""

import json
import shutil
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

import inputs
from inputs import WORK
from measure import BASELINE, BASELINE_SOURCE, RELEASE, bake_with, row

RECIPE = WORK / "changed-sample" / "demo.bake.json"
WITHOUT_PICTURES = ("--set", "sprites=false", "--set", "views=null")

# Text of the recipe, what it becomes, and the targets for a bake and for the viewer.
CHANGES = {
    "the chapel, 2 m": ("[376, 0, 832]", "[378, 0, 832]", 0.1, 0.07),
    "a road's point, 5 m": ("[420, 929]", "[420, 934]", 0.12, 0.08),
    "the ground's colour": ("#6b7048", "#707048", 0.1, 0.04),
    "the forest's density": ('"forest": 0.012', '"forest": 0.011', 0.06, 0.04),
}


class Server:
    def __init__(self, address: str, process: int) -> None:
        self.address = address
        self.process = process
        self.revision = 0

    def get(self, path: str) -> Any:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(self.address + path) as answer:
            return json.load(answer)

    def megabytes(self) -> float:
        return int(subprocess.check_output(["ps", "-o", "rss=", str(self.process)])) / 1024

    def wait(self) -> None:
        """Until there is a new scene."""
        while True:
            status = self.get("status")
            assert status["error"] is None, status
            if status["revision"] > self.revision and not status["busy"]:
                self.revision = status["revision"]
                return
            time.sleep(0.005)

    def save(self, text: str) -> float:
        start = time.perf_counter()
        RECIPE.with_suffix(".new").write_text(text)
        RECIPE.with_suffix(".new").replace(RECIPE)
        self.wait()
        return time.perf_counter() - start


@contextmanager
def serving(recipe: Path) -> Iterator[Server]:
    command = [str(RELEASE / "snowbake"), "serve", str(recipe)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        try:
            assert process.stdout
            yield Server(process.stdout.readline().strip(), process.pid)
        finally:
            process.kill()


def rebaked(text: str, *options: str) -> float:
    RECIPE.write_text(text)
    return bake_with(RELEASE, RECIPE, *options, keep=True).seconds


def changes() -> None:
    shutil.copytree(BASELINE_SOURCE / "fixtures" / "demo", RECIPE.parent, dirs_exist_ok=True)
    text = RECIPE.read_text()
    whole = median(bake_with(BASELINE, RECIPE).seconds for _ in range(3))

    def there_and_back(old: str, new: str) -> list[str]:
        assert old in text
        return [text.replace(old, new), text] * 2

    rebaked(text)
    seconds = median(rebaked(own) for own in there_and_back("[374, 868]", "[376, 868]"))
    row("bake: one camera / the baseline's bake", seconds, whole, "0.2 or less")
    rebaked(text, *WITHOUT_PICTURES)
    for what, (old, new, target, _) in CHANGES.items():
        seconds = median(rebaked(own, *WITHOUT_PICTURES) for own in there_and_back(old, new))
        row(f"bake: {what}", seconds, whole, f"{target} or less")

    start = time.perf_counter()
    with serving(RECIPE) as server:
        server.wait()
        row("serve: the first scene", time.perf_counter() - start, whole, "0.35 or less")
        for what, (old, new, _, target) in CHANGES.items():
            seconds = median(server.save(own) for own in there_and_back(old, new))
            row(f"serve: {what}", seconds, whole, f"{target} or less")


def serve_limits() -> None:
    """Memory over many saves, and the triangles that a large level sends to the page."""
    shutil.copytree(BASELINE_SOURCE / "fixtures" / "demo", RECIPE.parent, dirs_exist_ok=True)
    text = RECIPE.read_text()

    def changed(number: int) -> str:
        old, new, *_ = list(CHANGES.values())[number // 10 % len(CHANGES)]
        return text.replace(old, new).replace('"forest": 0.012', f'"forest": 0.0100{number:03}')

    with serving(RECIPE) as server:
        server.wait()
        held = []
        # Nine saves in ten are overtaken by the next.
        for number in range(300):
            if number % 10 < 9:
                RECIPE.write_text(changed(number))
                time.sleep(0.03)
            else:
                server.save(changed(number))
                held.append(server.megabytes())
        last = server.get("scene/")["items"]
    with serving(RECIPE) as server:
        server.wait()
        assert server.get("scene/")["items"] == last
    row("serve: MiB after 300 saves / after 80", max(held[-8:]), max(held[:8]), "about 1", "MiB")

    with serving(inputs.recipe("served", **inputs.mirrored(4097))) as server:
        server.wait()
        triangles = server.get("scene/")["shown"]["triangles"]
        row("serve: triangles of 4097² / the page's budget", triangles, 3e6, "1 or less", "")
