"""Remake `docs/images/` by driving the real app on the sample."""

import asyncio
import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from coder.analysis.comparison.compare import compare
from coder.analysis.comparison.question import Question
from coder.report.charts.drawing import draw
from coder.report.tables.gaps import gap_tables
from coder.settings import remember
from coder.starting import make_sample
from coder.study import Study
from coder.study.ratings.scope import Scope
from coder.tui.app import Workbench
from tests.support.driver import driving

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SHOTS = {
    "coding": "j j 8",
    "findings": "f7",
    "agreement": "f4",
    "reconcile": "enter",
}


def picture_of(app, title="coder"):
    return re.sub(r"@font-face \{.*?\}", "", app.export_screenshot(title=title), flags=re.S)


async def shoot(study):
    app = Workbench(study)
    async with driving(app, size=(120, 34)) as driver:
        for name, keys in SHOTS.items():
            for key in keys.split():
                await driver.press(key)
            (IMAGES / f"{name}.svg").write_text(picture_of(app), "utf-8")


def draw_finding(study):
    comparison = compare(study, Question(Scope("kind:story"), ["origin"], "American"))
    shown = [each for each in comparison.themes if each.name in ("mythic past", "rural setting")]
    [(_, table)] = gap_tables(comparison, shown)
    (IMAGES / "finding.svg").write_bytes(draw(table.chart, ["svg"])["svg"])


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        os.environ["XDG_CONFIG_HOME"] = os.environ["HF_HUB_CACHE"] = scratch
        remember(hint="seen")
        make_sample(root := Path(scratch, "sample"), "you")
        with Study(root, "you") as study:
            draw_finding(study)
            asyncio.run(shoot(study))
