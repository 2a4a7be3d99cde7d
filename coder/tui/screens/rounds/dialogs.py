"""Starting and closing a round, lifting its blinding, and its handouts."""

from functools import partial
from pathlib import Path

from coder.display import aligned, commas, count
from coder.errors import CoderError
from coder.paths import typed_path
from coder.report.tables import rounds as report
from coder.study.coding.activities import Activity
from coder.study.store.tables import Round
from coder.study.study import DATABASE
from coder.study.team import merging
from coder.study.team.copying import handout_folder, write_handout
from coder.study.team.planning import RoundOptions, start_round
from coder.study.team.replaying import MergeOutcome
from coder.tui.dialogs.dialog import Answers, Ask
from coder.tui.dialogs.form import Field, Form, whole_number
from coder.tui.dialogs.picker import Option, Picker
from coder.tui.host import Host
from coder.tui.look import literal

_NO_YES, _YES_NO = ("no", "yes"), ("yes", "no")


async def ask_new_round(host: Host) -> None:
    host.view.require(Activity.STARTING_A_ROUND)
    people = [coder.name for coder in host.study.coders.all() if not coder.is_model]
    variables = ", ".join(["kind", *host.view.variable_names()])

    def start(answers: dict[str, str]) -> None:
        options = RoundOptions(
            name=answers["name"],
            coders=commas(answers["coders"]),
            size=answers["size"],
            shared=answers["shared"],
            by=tuple(commas(answers["by"])),
            query=answers["query"],
            seed=whole_number(answers, "seed", 0),
            pilot=answers["pilot"] == "yes",
            blind=answers["blind"] == "yes",
            mask=answers["mask"] != "no",
            shows_needs=answers["mask"] != "everything",
            suggestions=answers["suggestions"] == "yes",
            reuse=answers["reuse"] == "yes",
        )
        start_round(host.study, options)

    fields = [
        Field("name", "Name", f"round {len(host.study.rounds.all())}"),
        Field(
            "coders",
            "Coders",
            ", ".join(people),
            "Names with commas between. New ones are added.",
        ),
        Field("size", "Documents", "20%", "A count, such as 40, or a share."),
        Field("shared", "Read by all", "100%", "The rest are divided among the coders."),
        Field("by", "Stratify by", hint=f"Any of: {variables}"),
        Field("query", "Only from", hint="A query line, such as kind:story -origin:none dragon"),
        Field("seed", "Seed", "1"),
        Field("pilot", "Pilot", hint="A trial of the codebook.", choices=_NO_YES),
        Field("blind", "Blind", hint="Hides others' codings and the conditions.", choices=_YES_NO),
        Field(
            "mask",
            "Mask the text",
            hint="Names, gender and origin. Yes leaves what codes need.",
            choices=(*_NO_YES, "everything"),
        ),
        Field("suggestions", "Suggestions", choices=_NO_YES),
        Field("reuse", "Reuse documents", hint="Those of earlier rounds.", choices=_NO_YES),
    ]
    await host.push_screen(Form("Start a round", fields, start))


async def ask_close_round(host: Host, round: Round) -> None:
    rounds = host.study.rounds
    verb, act = ("Reopen", rounds.reopen) if round.closed else ("Close", rounds.close)
    effect = "Its readings can change again, and it stops counting as blind."
    if not round.closed:
        warning = report.unfinished(host.study, round)
        effect = f"This freezes its readings and ends its blinding. {warning}"
    if round.handed_to:
        effect = f"This is for whoever sent you the folder; just send it back. {effect}"
    answers: Answers = {
        "y": (f"{verb} it", partial(act, round)),
        "n": ("Leave it", lambda: None),
    }
    await host.push_screen(Ask(f"{verb} {round.name}", literal(effect), answers))


async def ask_order(host: Host, round: Round) -> None:
    study = host.study

    def put_first(name: str) -> None:
        study.rounds.set_order(round, [study.coders.named(name)])

    options = [Option(name, partial(put_first, name)) for name in study.rounds.order(round)]
    if len(options) < 2:
        raise CoderError(
            f"Fewer than two people read in {round.name}, so there is no order to set."
        )
    await host.push_screen(Picker(f"Whose reading comes first in {round.name}", options))


async def ask_unblind(host: Host, round: Round) -> None:
    reason = Field(
        "reason", "Reason", hint="This is for good. The methods paragraph will quote it."
    )
    await host.push_screen(
        Form(
            f"Lift your blinding in {round.name}",
            [reason],
            lambda answers: host.study.rounds.unblind(round, **answers),
        )
    )


async def ask_handout(host: Host, round: Round) -> None:
    study = host.study

    def write(name: str) -> None:
        coder = study.coders.named(name)
        folder = handout_folder(study, round, coder)
        written = count(write_handout(study, round, coder, folder), "document")
        host.tell(f"Wrote {written} to {folder}. Send {name} that folder.", seconds=10)

    options = [
        Option(part.coder, partial(write, part.coder))
        for part in sorted(
            study.rounds.parts(round), key=lambda part: part.coder == host.view.coder.name
        )
    ]
    if not options:
        raise CoderError("Only a round with named coders has handouts.")
    await host.push_screen(Picker("A handout for", options))


async def ask_merge_handout(host: Host) -> None:
    previews: list[tuple[Path, MergeOutcome]] = []

    def preview(answers: dict[str, str]) -> None:
        path = host.study.root / typed_path(answers["path"])
        previews.append((path, merging.merge(host.study, path, preview=True)))

    async def follow_up() -> None:
        if previews:
            path, outcome = previews[0]
            await _offer_merge(host, path, outcome)

    handouts = (db.parent for db in sorted(host.study.root.glob(f"exports/*/{DATABASE}")))
    likeliest = next((str(folder.relative_to(host.study.root)) for folder in handouts), "")
    path = Field(
        "path", "Its folder", likeliest, hint="A whole path, or one from the study's folder."
    )
    await host.push_screen(Form("Merge a handout", [path], preview, follow_up))


async def _offer_merge(host: Host, path: Path, outcome: MergeOutcome) -> None:
    async def merge(keep: str = "") -> None:
        merged = merging.merge(host.study, path, keep=keep)
        if merged.conflicts:
            await _offer_merge(host, path, merged)
        else:
            host.tell("Merged.")

    if not outcome.actions:
        raise CoderError("Nothing to merge: the study has all of it.")
    answers = {"y": ("Merge", partial(merge))}
    if outcome.conflicts:
        answers = {
            keep[0]: (f"Merge, keeping {keep}", partial(merge, keep)) for keep in ("ours", "theirs")
        }
    lines = [
        *aligned(report.merge_rows(outcome), "<>"),
        *outcome.notes,
        *(f"Conflict. {conflict}" for conflict in outcome.conflicts),
    ]
    await host.push_screen(Ask("Merge", literal("\n".join(lines)), answers))
