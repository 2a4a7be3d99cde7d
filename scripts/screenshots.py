"""Remake `docs/images/` by driving the real app on the sample."""

import asyncio
import os
import re
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from coder.analysis.comparison.compare import compare_planned
from coder.report.charts.drawing import draw
from coder.report.tables.gaps import gap_tables
from coder.settings import remember
from coder.starting import make_sample
from coder.study import Study
from coder.study.coding.tour import declare_demo
from coder.tui.app import Workbench
from tests.support.driver import driving

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SHOTS = {
    "findings": "f7 n",
    "agreement": "f4",
    "reconcile": "enter",
    "coding": "escape f1 > > 0 j j j p 1 j t n",
}
RECORDING = [  # The keys before each frame, its caption, and its seconds.
    ("", "make demo", 2),
    ("8", "8 tags a cultural marker", 1.2),
    ("j j", "j moves by sentence", 0.8),
    ("e", "e tags appearance", 1.2),
    ("j j j j", "j moves by sentence", 0.8),
    ("5", "5 tags autonomous", 1.2),
    ("enter", "enter finishes the story", 1.5),
    ("8 j j p", "8 and p tag cultural markers and props", 1.2),
    ("j j j j j j j j j 1", "1 tags mentorship", 1.5),
    ("enter a n a n a n a enter a n a n a n a enter a n a n a n a enter", "Five stories on", 1.5),
    ("f4", "F4: your kappa against a model coder", 3),
    ("f7", "F7: the planned comparison", 4.5),
    ("j j enter", "enter: the quotes behind a bar", 4),
]


def picture_of(app, title="coder"):
    return re.sub(r"@font-face \{.*?\}", "", app.export_screenshot(title=title), flags=re.S)


async def press_each(driver, keys):
    for key in keys.split():
        await driver.press(key)


async def shoot(study):
    async with driving(app := Workbench(study), size=(120, 34)) as driver:
        for name, keys in SHOTS.items():
            await press_each(driver, keys)
            (IMAGES / f"{name}.svg").write_text(picture_of(app), "utf-8")


async def record(study):
    frames = []
    async with driving(app := Workbench(study), size=(110, 28)) as driver:
        for keys, caption, _ in RECORDING:
            await press_each(driver, keys)
            frames.append(picture_of(app, caption))
    durations = [seconds for *_, seconds in RECORDING]
    (IMAGES / "recording.svg").write_text(animated(frames, durations), "utf-8")


def animated(frames, durations):
    """One SVG that shows each frame in turn. A viewer that can't animate shows the first."""
    total, layers = sum(durations), []
    for frame, seconds, end in zip(frames, durations, accumulate(durations), strict=True):
        turn = (
            f'<animate attributeName="display" values="none;inline;none" dur="{total:g}s" '
            f'keyTimes="0;{(end - seconds) / total:.4f};{end / total:.4f}" '
            'calcMode="discrete" repeatCount="indefinite"/>'
        )
        layers.append(f'<g display="{"none" if layers else "inline"}">{turn}{frame}</g>')
    opening_tag = frames[0].partition("\n")[0]
    return "\n".join([opening_tag, *layers, "</svg>\n"])


def draw_finding(study):
    _, origins = compare_planned(study)
    planned = [theme for theme in origins.comparison.themes if theme.is_planned]
    [(_, table)] = gap_tables(origins.comparison, planned)
    (IMAGES / "finding.svg").write_bytes(draw(table.chart, ["svg"])["svg"])


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        os.environ["XDG_CONFIG_HOME"] = os.environ["HF_HUB_CACHE"] = scratch
        remember(hint="seen")
        make_sample(sample := Path(scratch, "sample"), "you")
        with Study(sample, "you") as study:
            draw_finding(study)
            asyncio.run(shoot(study))
        make_sample(demo := Path(scratch, "demo"), "you")
        declare_demo(demo)
        with Study(demo, "you") as study:
            asyncio.run(record(study))
