"""Remake `docs/images/` by driving the real app on the sample."""

import asyncio
import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from coder.settings import remember
from coder.starting import make_sample
from coder.study import Study
from coder.tui.app import Workbench
from tests.support.driver import Driver

SHOTS = {"coding": "> > > j 8 j t j 3 j j 6 p 8 n n", "agreement": "f4", "reconcile": "enter"}


async def shoot(study):
    app = Workbench(study)
    async with app.run_test(size=(120, 34)) as pilot:
        driver = Driver(pilot)
        for name, keys in SHOTS.items():
            for key in keys.split():
                await driver.press(key)
            picture = re.sub(
                r"@font-face \{.*?\}", "", app.export_screenshot(title="coder"), flags=re.S
            )
            (Path(__file__).parents[1] / "docs" / "images" / f"{name}.svg").write_text(
                picture, "utf-8"
            )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        os.environ["XDG_CONFIG_HOME"] = scratch
        remember(hint="seen")
        make_sample(root := Path(scratch, "sample"), "you")
        with Study(root, "you") as study:
            asyncio.run(shoot(study))
