"""The line that leads a newcomer: the demo's tour or, in any other study, a first-run hint."""

from rich.text import Text
from textual.screen import Screen

from coder.display import count
from coder.doors import KeyOf
from coder.settings import remember, remembered
from coder.study.coding.coder_view import CoderView
from coder.study.coding.tour import Stage, Tour, is_demo
from coder.tui.look import line
from coder.tui.widgets.label import Label

_SEEN_ON = {"agreement": Stage.KAPPA, "findings": Stage.FINDING}


class GuideLine(Label):
    DEFAULT_CSS = """
    GuideLine { height: auto; padding: 0 1; color: $accent; background: $accent 12%; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.display = False
        self.hint = Text()
        """What its screen would say on a first run."""
        self.has_served = False
        """Its screen sets this once she has shown that she needs no hint."""

    def say(self, text: Text, screen: Screen[None]) -> None:
        """Notices rise by its height, so that they cover no more of the screen than without it."""
        if text != self._shown:
            self.display = bool(text)
            self.show(text)
            for notices in screen.query("ToastRack"):
                notices.styles.offset = 0, -len(text.plain.splitlines())


class Guide:
    def __init__(self, view: CoderView, key_of: KeyOf) -> None:
        self._key_of = key_of
        self._tour = Tour(view) if is_demo(view.study) else None
        self._shows_hint = "hint" not in remembered()

    @property
    def _current_tour(self) -> Tour | None:
        return self._tour if self._tour and self._tour.is_here else None

    def toggle(self) -> None:
        if tour := self._current_tour:
            tour.toggle()
        elif self._shows_hint:
            self._drop_hint()
        else:
            self._shows_hint = True

    def _drop_hint(self) -> None:
        if self._shows_hint:
            self._shows_hint = False
            remember(hint="seen")

    def follow(self, screen: Screen[None], tab: str) -> None:
        """Lead on from a tab's own screen."""
        guide_line = next((child for child in screen.children if type(child) is GuideLine), None)
        if guide_line and guide_line.has_served:
            guide_line.has_served = False
            self._drop_hint()
        if tour := self._current_tour:
            text = self._on_tour(tour, tab)
        else:
            text = guide_line.hint if guide_line and self._shows_hint else Text()
        if text and guide_line is None and screen.children:
            screen.mount(guide_line := GuideLine(), before=screen.children[-1])
        if guide_line:
            guide_line.say(text, screen)

    def _on_tour(self, tour: Tour, tab: str) -> Text:
        if tab in _SEEN_ON:
            tour.saw(_SEEN_ON[tab])
        if tour.is_hidden or not (advice := _next_step(tour, tab, self._key_of)):
            return Text()
        number = line(f"{tour.stage.value}/{len(Stage)} ", "bold")
        return Text.assemble(number, line(advice), line(f"  {self._key_of('guide')} hides", "dim"))


def _next_step(tour: Tour, tab: str, key: KeyOf) -> str:
    """Each fits on one line of 80 columns, with its number and the key that hides it."""
    to_go = count(tour.stories_to_go, "more story", "more stories")
    findings = key("findings_screen")
    match tour.stage, tab:
        case Stage.TAG, "code":
            move = f"{key('next_sentence')} and {key('previous_sentence')} move"
            return f"{move}. A code's key, such as 1, tags the sentence."
        case Stage.TAG, _:
            return f"{key('code_screen')} goes back to the stories, to tag your first sentence."
        case Stage.FINISH, "code":
            return f"When it's tagged, press {key('finish')}. {to_go} for a kappa."
        case Stage.FINISH, _:
            return f"{key('code_screen')} goes back to coding: {to_go} for a kappa."
        case Stage.KAPPA, _:
            return f"{key('agreement_screen')} shows your kappa: how well you agree with a model."
        case Stage.FINDING, "agreement":
            return f"That is your first kappa. {findings} shows your first finding."
        case Stage.FINDING, _:
            return f"{findings} shows what a model coder found in all the stories."
        case Stage.ONWARD, "findings":
            quotes, report = key("evidence"), key("report")
            return f"{quotes}: a bar's quotes. {report}: report. Your study: `coder init`."
    return ""
