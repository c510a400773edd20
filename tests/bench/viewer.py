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
    def __init__(self, address: str) -> None:
        self.address = address
        self.revision = 0

    def wait(self) -> None:
        """Until there is a new scene."""
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        while True:
            with opener.open(self.address + "status") as answer:
                status = json.load(answer)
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
            yield Server(process.stdout.readline().strip())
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
