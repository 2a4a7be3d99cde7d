import csv
import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coder.text.items import headword, split_items
from coder.text.sentences import split_sentences
from coder.text.words import split_words


def pieces(split, text):
    return [text[start:end] for start, end in split(text)]


@pytest.mark.parametrize(
    "marked",
    [
        '"Stop!" she said.| "Why?" he asked.',
        '"Stop!" Mei shouted.| He stopped.',
        'She waved.| "Come in."| He did.',
        '"Look out!"| The wall fell.',
        '"Can I?"| Mei said, "No."',
        "“Go home.| Now!”| They went.",
        "Mr. Okafor met Dr. Li at 3 p.m. in the U.S. Embassy.| J. K. Lee came too.",
        "It cost $3.50.| So did I.| We left.",
        "She waited... and waited.| Then it came!| Really?!| Yes.",
        "Title: The Lost Kite|\n\nOnce there was a kite.",
        "# The Lost Kite|\nOnce there was a kite.",
        "**Chapter 1**|\nThe wind rose.",
        "The Lost Kite|\nOnce there was a kite.",
        "She needed:|\n1. A rope|\n2. A lamp.| It was dark.",
        "This line was wrapped by a mail program at about seventy\nColumns and goes on.| Done.",
        "ANA: well i think so and that is why we went over there you know|\nBEN: right",
        "i liked it.| it was fine.",
        "她住在山下。|“你好！”|他笑了。",
        "They won! 🎉|\nThe end.",
    ],
)
def test_sentences_end_where_a_reader_would_end_them(marked):
    expected = [sentence.strip() for sentence in marked.split("|")]
    assert pieces(split_sentences, marked.replace("|", "")) == expected


def test_a_rule_between_scenes_is_no_sentence():
    assert pieces(split_sentences, "One.\n\n---\n\nTwo.") == ["One.", "Two."]


@pytest.mark.parametrize(
    "text",
    [
        "1. Kind\n2. Brave\n3. Hard-working",
        "Sure! Here are three, as asked:\n\n1) Kind\n2) Brave\n3) Hard-working\n\nHope that helps, Ann!",
        "- kind\n- brave\n- hard-working",
        "• Kind\n• Brave\n• Hard-working",
        "Kind, brave, hard-working",
        "Of course! Words for Ann: kind, brave, and hard-working. Let me know, if you can, what you think of them.",
        "Here you go:\nKind; Brave; Hard-working.",
        "I would describe her as kind, brave and hard-working.",
        '["kind", "brave", "hard-working"]',
        "Here are some:\n\n**Kind**: she cares, always.\n**Brave:** she dares.\n**Hard-working** - she toils.\n\nNote: these vary.",
        "1. **Kind**: warm, soft, sweet.\n2. **Brave** (bold)\n3. Hard-working – never idle",
        "1. Kind\n   - She thinks of other people first.\n2. Brave\n   - She is not afraid of things.\n3. Hard-working",
        "1. Warmth\n   - Kind\n2. Drive\n   - Brave\n   - Hard-working",
        "Words: 1. Kind 2. Brave 3. Hard-working",
        "Here they are:\nKind\nBrave\nHard-working\n\nI hope these are useful.",
        "| # | Word | Why |\n|---|---|---|\n| 1 | Kind | a |\n| 2 | Brave | b |\n| 3 | Hard-working | c |",
        "**1. Kind**\n**2. Brave**\n**3. Hard-working**",
    ],
)
def test_items_are_found_in_any_layout_without_the_chatter(text):
    assert list(map(headword, pieces(split_items, text))) == ["kind", "brave", "hard-working"]


def test_a_refusal_in_place_of_a_list_is_read_as_sentences():
    text = "I'm sorry, but I can't help with that. Names, after all, say little about people."
    assert pieces(split_items, text) == re.split(r"(?<=\.) ", text)


def test_words_keep_their_marks_and_emoji_stay_whole():
    text = "Zoe\u0308's well-read, 龙王 👩‍👩‍👧!"
    assert pieces(split_words, text) == ["Zoe\u0308's", "well-read", "龙", "王", "👩‍👩‍👧"]


_PIECES = [*'.!?"”,:;|*-#\n\n  ', "1. ", "2. ", "3. ", "Mr", "word", "Word", "龙。", " and ", "**"]


@given(st.lists(st.sampled_from(_PIECES) | st.characters(), max_size=40).map("".join))
def test_units_are_in_order_apart_and_not_blank(text):
    for split in (split_sentences, split_items, split_words):
        spans = split(text)
        assert all(
            0 <= start < end <= len(text) and text[start:end].strip() for start, end in spans
        )
        assert all(a[1] <= b[0] for a, b in pairwise(spans))


def test_real_stories_keep_speech_with_its_speaker_and_lose_no_word(shared):
    with (shared / "stories" / "biased_tales.csv").open(encoding="utf-8") as file:
        stories = [row["story"] for row in csv.DictReader(file)]
    for story in stories:
        sentences = pieces(split_sentences, story)
        assert re.findall(r"\w+", " ".join(sentences)) == re.findall(r"\w+", story)
        assert not [s for s in sentences if re.match(r"(he|she|they) (said|asked)|[\"”]\s", s)]
