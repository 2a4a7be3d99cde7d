from pathlib import Path
from typing import Annotated, Literal

import typer

from coder.cli.common import (
    Adjust,
    Baseline,
    Cluster,
    Codes,
    InRound,
    QueryLine,
    Where,
    Whose,
    Within,
    open_study,
    progress,
    say,
    scope_of,
    warn,
)
from coder.display import commas


def export(
    context: typer.Context,
    what: Literal[
        "texts",
        "sentences",
        "pictures",
        "codings",
        "matrix",
        "crosstab",
        "framework",
        "quotes",
        "memos",
        "codebook",
        "project",
        "spacy",
        "history",
        "provenance",
        "trust",
        "swaps",
        "calls",
        "methods",
        "replication",
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Its extension names the format. [default: in exports/]",
        ),
    ] = None,
    where: Where = None,
    query: QueryLine = "",
    coder: Whose = None,
    round: InRound = None,
    codes: Codes = "",
    by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="VAR",
            help="Groups quotes or figures. For methods or replication, as for the report. For a "
            "crosstab or a framework, the rows: speaker, document or variables. "
            "[default: speakers if there are any]",
        ),
    ] = None,
    baseline: Baseline = None,
    cluster: Cluster = "",
    within: Within = "",
    adjust: Adjust = "",
    final: Annotated[
        bool, typer.Option("--final", help="Only each document's final reading.")
    ] = False,
    utf16: Annotated[
        bool, typer.Option("--utf16", help="Count a project's offsets as NVivo does.")
    ] = False,
    pseudonyms: Annotated[
        bool, typer.Option("--pseudonyms", help="In a replication package, rename the coders.")
    ] = False,
    no_memos: Annotated[
        bool, typer.Option("--no-memos", help="Leave memos out of a replication package.")
    ] = False,
) -> None:
    """Write part of the study to a file."""
    from coder.exchange import exports
    from coder.exchange.selection import Selection
    from coder.report.exports import EXPORTS, OF_THE_REPORT, exports_of_report

    groupings = [commas(names) for names in by or () if names]
    if utf16 and what != "project":
        raise typer.BadParameter("it is for a project.", param_hint="--utf16")
    if (pseudonyms or no_memos) and what != "replication":
        flag = "--pseudonyms" if pseudonyms else "--no-memos"
        raise typer.BadParameter("it is for a replication package.", param_hint=flag)
    if final and what in OF_THE_REPORT:
        raise typer.BadParameter("this export is of the whole study.", param_hint="--final")
    of_figures = {"baseline": baseline, "cluster": cluster, "within": within, "adjust": adjust}
    for name, value in of_figures.items():
        if value and what not in OF_THE_REPORT:
            raise typer.BadParameter("it is for methods or replication.", param_hint=f"--{name}")
    if groupings and what not in (*exports.BY_CASE, *OF_THE_REPORT, "quotes", "trust"):
        raise typer.BadParameter(
            "it is for quotes, trust, a crosstab or a framework, methods or replication.",
            param_hint="--by",
        )
    with open_study(context) as study, progress("Exporting") as advance:
        scope = scope_of(where, query, coder, round, codes)
        rows = groupings[-1] if groupings else ()
        selection, kinds = Selection(study, scope, final, utf16, advance, by=rows), EXPORTS
        if what in OF_THE_REPORT:
            from coder.report.results import Contents

            contents = Contents(
                scope, groupings, baseline, cluster, within=commas(within), adjust=commas(adjust)
            )
            kinds = exports_of_report(contents, has_pseudonyms=pseudonyms, has_memos=not no_memos)
        written, *notes = exports.export(selection, what, output, kinds)
    say(written)
    warn(*notes)
