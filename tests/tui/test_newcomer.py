"""What someone sees who has read no manual, on the smallest screen and on a large one."""

import re

import pytest

from tests.support import MEI

SMALL, LARGE = (80, 24), (160, 45)


def top_line(ui):
    return ui.screen.splitlines()[0]


@pytest.mark.parametrize("size", [SMALL, (100, 30), (120, 34), LARGE])
async def test_discover_has_a_tab_that_leaves_room_for_her_name(stocked, app, size):
    async with app(stocked, size=size) as ana:
        assert top_line(ana).rstrip().endswith("ana · main")
        await ana.pilot.click(offset=(top_line(ana).index("Discover"), 0))
        await ana.settle()
        assert "Press d to begin" in ana.screen
        await ana.press("shift+tab")
        assert "Framework matrix" in ana.screen
        assert re.search(r"Framework .*ana · main", top_line(ana))
        await ana.press("tab")
        await ana.press("tab")
        assert "Mei lived" in ana.screen


async def test_a_wide_tab_bar_names_the_keys(stocked, app):
    async with app(stocked, size=LARGE) as ana:
        assert re.search("F1 Code .* F7 Findings +F8 Framework +F9 Discover", top_line(ana))


async def test_the_studys_name_gives_way_before_her_round_does(stocked, app):
    stocked("round", "new", "second reading", "--coders", "ana,ben", "--size", 2)
    async with app(stocked, size=(120, 34)) as ana:
        assert "Discover" in top_line(ana)
        assert "ana · second reading · blind" in top_line(ana)


async def test_each_empty_screen_says_what_it_is_for_and_which_key_to_press(coder, app):
    screens = {
        "f2": ("how many people have finished it.", "Press ctrl+o to import"),
        "Y": ("left out of the counts.", "Press ctrl+o to import"),
        "escape V": ("you decide.", "Press F5"),
        "escape W": ("tagged in every list.", "Press F5"),
        "escape B": ("Notes on documents", "Press m"),
        "escape f4": ("only by chance.", "press F6"),
        "L": ("labelled a model.", "Press a"),
        "f6": ("how well they agree.", "Press a"),
        "f8": ("Quotes by case and code.", "Press ctrl+o to import"),
    }
    async with app(coder, size=SMALL) as ana:
        for keys, (purpose, remedy) in screens.items():
            await ana.press(keys)
            assert purpose in ana.screen
            assert remedy in ana.screen


async def test_the_help_gathers_the_screens_that_have_no_tab(stocked, app):
    async with app(stocked, size=(120, 80)) as ana:
        await ana.press("f2 ?")
        here, others, everywhere = re.split("Other screens|Everywhere", ana.screen)
        assert "Read this document" in here
        for screen in ("Word lists", "Answers", "Search", "memos", "Speakers", "History"):
            assert screen in others
        assert "Undo" in everywhere


async def test_agreement_opens_on_her_pair_with_the_model_that_findings_use(stocked, app):
    stocked("autocode", "--with", "cues", "--where", "id=mei")
    columns = "document,coder,code,start,end,coder_kind"
    stocked.add_codings(["mei,glancer,,,,model"], columns)
    stocked.add_codings(["mei,reader,autonomous,0,3,model", "tom,reader,,,,model"], columns)
    assert "reader (model)" in stocked("compare", "--by", "gender")
    async with app(stocked, size=SMALL) as ana:
        await ana.press("4 enter f4")
        assert "ana and reader (model)" in ana.screen
        assert re.search(r"▌autonomous +1\.00", ana.screen)  # The first code with a figure.
        await ana.press("p")
        assert "ana and glancer (model)" in ana.screen


async def test_a_long_prompt_neither_buries_a_quote_nor_hides_its_conditions(coder, app):
    lengthy = dict.fromkeys(("asked", "brief"), "Write me a long story about a young girl.")
    row = {"id": "mei", "text": MEI, **lengthy, "gender": "female", "origin": "Chinese"}
    coder("import", "texts", coder.table("long.csv", [row]))
    async with app(coder, size=SMALL) as ana:
        await ana.press("1 f3 enter")
        head, quote = re.search(r"▌(mentorship.*)\n(.*)", ana.screen).groups()
        assert "gender: female, origin: Chinese" in head
        assert "Mei lived by a river." in quote


async def test_a_row_that_is_cut_short_says_so(stocked, app):
    async with app(stocked, size=SMALL) as ana:
        await ana.press("B m", "A thought. " * 10, "escape")
        assert re.search(r"▌ana .*A thought.*…", ana.screen)


async def test_a_form_explains_its_empty_fields_before_she_reaches_them(coder, app):
    async with app(coder, size=SMALL) as ana:
        await ana.press("f4 L a")
        assert re.search("Calls at most +A cap on spending", ana.screen)
        assert ana.screen.count("Such as gpt") == 1  # The field that she is in has it below.


async def test_a_documents_own_variables_come_first_in_its_form(coder, app):
    rows = [{"id": "a", "text": "One.", "zone": "north"}, {"id": "b", "text": "Two.", "age": "9"}]
    coder("import", "texts", coder.table("two.csv", rows))
    async with app(coder, size=SMALL) as ana:
        await ana.press("f2 e")
        assert re.search(r"zone +north.*\n.*│ age ", ana.screen)


async def test_rounds_shows_the_pooled_kappa_on_a_small_screen_however_many_codes(stocked, app):
    lines = [f"mei,{who},theme {n},0,3" for who in ("ana", "ben") for n in range(20)]
    stocked.add_codings(lines)
    async with app(stocked, size=SMALL) as ana:
        await ana.press("f6")
        assert re.search(r"pooled, top-level codes +1\.00", ana.screen)
        assert "theme 19" not in ana.screen
        await ana.press("I pagedown pagedown")
        assert re.search(r"theme 19 +1\.00", ana.screen)
