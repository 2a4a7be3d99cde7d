"""Agreement as a reader sees it: the few figures that fit the data, or all of them."""

from coder.analysis.agreement.in_study import Agreement
from coder.analysis.agreement.rating_table import RatedCode, RatingTable
from coder.display import count, decimal, joined
from coder.report.tables.table import TextRows, interval
from coder.stats.agreement.estimates import Estimates

NAMES = {
    "cohen_kappa": "Cohen's kappa",
    "cohen_kappa_se": "  its standard error",
    "weighted_kappa_linear": "weighted kappa, linear",
    "weighted_kappa_quadratic": "weighted kappa, quadratic",
    "weighted_kappa_custom": "weighted kappa, your weights",
    "krippendorff_alpha": "Krippendorff's alpha",
    "fleiss_kappa": "Fleiss' kappa",
    "scott_pi": "Scott's pi",
    "gwet_ac1": "Gwet's AC1",
    "pabak": "PABAK",
    "icc_2_1": "ICC(2,1)",
    "icc_2_k": "ICC(2,k)",
    "unitizing_alpha": "unitizing alpha",
    "percent_agreement": "percent agreement",
    "positive_agreement": "positive agreement",
    "prevalence": "prevalence",
}
_BESIDE = {"prevalence": "prev.", "positive_agreement": "pos.", "gwet_ac1": "AC1"}
_PLOT_AXIS = "-1      0       1"


def headline(table: RatingTable) -> str:
    """The key of the statistic that leads each code's row."""
    return "cohen_kappa" if len(table.coders) == 2 else "krippendorff_alpha"


def kappa_key(table: RatingTable) -> str:
    """The key of the kappa that suits the coders: Cohen's for two, and Fleiss' for more."""
    return "cohen_kappa" if len(table.coders) == 2 else "fleiss_kappa"


def heading(agreement: Agreement, table: RatingTable) -> str:
    size = count(table.documents, "document")
    if table.unit != "document":
        size += f", {count(int(table.units.sum()), table.unit)}"
    coders = joined([agreement.label(coder) for coder in table.coders])
    return " · ".join(filter(None, [agreement.round, coders, f"by {table.unit}", size]))


def code_rows(table: RatingTable, *, plot: bool = False, name_width: int = 7) -> TextRows:
    """A header, a row for each code, and the pooled figure."""
    is_pair = len(table.coders) == 2
    coders = [coder[:name_width] for coder in table.coders]
    if len(set(coders)) < len(coders):  # Names such as reader-a and reader-b differ at the end.
        coders = [
            coder if len(coder) <= name_width + 1 else f"…{coder[1 - name_width :]}"
            for coder in table.coders
        ]
    count_columns = ["both", *coders, "neither"] if is_pair else []
    plot_column = [_PLOT_AXIS] if plot else []
    statistic = "kappa" if is_pair else "alpha"
    rows = [["code", statistic, "95% interval", *plot_column, *count_columns, *_BESIDE.values()]]

    def row(
        name: str, lead_key: str, estimates: Estimates, counts: dict[str, int] | None
    ) -> list[str]:
        lead = estimates[lead_key]
        if lead.value is None:
            return [name, "–", lead.reason]
        cells = [name, decimal(lead.value), interval(lead)]
        if plot:
            cells.append(_plot(lead.value, lead.ci))
        cells += (
            [f"{units:,}" for units in counts.values()] if counts else [""] * len(count_columns)
        )
        cells += [decimal(estimates[key].value) if key in estimates else "" for key in _BESIDE]
        return cells

    for name, code in table.codes.items():
        label = "  " * code.depth + name + ("" if code.unit == table.unit else " *")
        rows.append(row(label, headline(table), code.figures, code.counts))
    pooled_label = "pooled kappa" if is_pair else "pooled Fleiss' kappa"
    return [*rows, row(pooled_label, kappa_key(table), table.pooled, None)]


def _plot(value: float, ci: tuple[float, float] | None) -> str:
    """A coefficient and its interval, drawn in text on an axis from −1 to 1."""
    marks = [" "] * len(_PLOT_AXIS)

    def column(coefficient: float) -> int:
        return round((max(-1, coefficient) + 1) / 2 * (len(marks) - 1))

    low, high = map(column, ci or (value, value))
    marks[column(0)] = "│"
    marks[low : high + 1] = "─" * (high + 1 - low)
    marks[low] = "├"
    marks[high] = "┤"
    marks[column(value)] = "●"
    return "".join(marks)


def statistic_rows(code: RatedCode, *, everything: bool = True) -> TextRows:
    """A row for each of one code's statistics, or for the few that suit its data."""
    fitting = {"cohen_kappa", "krippendorff_alpha", "percent_agreement", "weighted_kappa_custom"}
    if code.scale.level == "nominal":
        fitting |= set(_BESIDE)
        if code.coders > 2:
            fitting.add("fleiss_kappa")
    else:
        fitting |= {"weighted_kappa_linear", "weighted_kappa_quadratic"}
        if code.scale.level != "ordinal":
            fitting |= {"icc_2_1", "icc_2_k"}
    rows = [["", "value", "95% interval"]]
    for key, name in NAMES.items():
        estimate = code.figures.get(key)
        if estimate and (everything or key in fitting):
            if key == "krippendorff_alpha":
                name += f", {code.scale.level}"
            value = "–" if estimate.value is None else f"{estimate.value:z.3f}"
            rows.append([name, value, interval(estimate) if estimate.ci else estimate.reason])
    return rows


def beside(code: RatedCode) -> str:
    """The figures that belong beside any kappa, in a line."""
    text = ", ".join(
        f"{NAMES[key]} {decimal(code.figures[key].value)}" for key in _BESIDE if key in code.figures
    )
    return text[:1].upper() + text[1:]


def remarks(table: RatingTable, code: RatedCode) -> list[str]:
    """What a reader must know before she quotes one code's figure."""
    lead = code.figures[headline(table)]
    if lead.value is None:
        return []
    notes = []
    if lead.reason:
        notes.append(f"No interval, as {lead.reason}")
    if lead.undefined_resamples:
        notes.append(f"{lead.undefined_resamples} resamples were undefined")
    if unread := table.documents - code.ratings.paired_documents:
        cause = "read without this code" if code.ratings.is_tag else "not rated twice"
        notes.append(f"Leaves out {count(unread, 'document')} {cause}")
    prevalence = code.figures["prevalence"].value if "prevalence" in code.figures else None
    is_skewed = prevalence is not None and not 0.1 < prevalence < 0.9
    if is_skewed and lead.value < 0.6 and (code.figures["percent_agreement"].value or 0) >= 0.85:
        how = "rare" if (prevalence or 0) < 0.5 else "nearly everywhere"
        notes.append(f"Raw agreement is high because the code is {how}, which kappa discounts")
    return notes


def footnotes(table: RatingTable) -> list[str]:
    """The codes' remarks, each stated once, with the codes that it applies to."""
    codes_by_remark: dict[str, list[str]] = {}
    for name, code in table.codes.items():
        for remark in remarks(table, code):
            codes_by_remark.setdefault(remark, []).append(name)
    stated = (f"{remark}: {joined(names, 8)}." for remark, names in codes_by_remark.items())
    return [*starred(table), *what_is_pooled(table), *stated]


def what_is_pooled(table: RatingTable) -> list[str]:
    """The footnote for the pooled row, if it has a figure."""
    if not (names := table.pooled_over):
        return []
    return [
        f"Pooled kappa covers {count(len(names), 'top-level code')}: {joined(names)}. "
        "A code under another counts as that one; a group's codes count each by itself."
    ]


def starred(table: RatingTable) -> list[str]:
    """The footnote for the codes that `code_rows` marks with a star, if there are any."""
    if any(code.unit != table.unit for code in table.codes.values()):
        return ["* By document: choices, scales, and tags that were given without offsets."]
    return []


def confusion_rows(agreement: Agreement, most: int = 10) -> TextRows:
    confusions = agreement.confusions()[:most]
    if not confusions:
        return []
    header = ["one coder gave", "where the other gave", agreement.table.unit + "s"]
    return [header, *([tag, other_tag, f"{units:,}"] for tag, other_tag, units in confusions)]


def pair_rows(agreement: Agreement) -> TextRows:
    rows = [["coders", "documents", "pooled kappa, top-level codes", "95% interval"]]
    for pair in agreement.table.pairs:
        kappa = pair.pooled["cohen_kappa"]
        names = joined([agreement.label(coder) for coder in pair.coders])
        rows.append([names, f"{pair.documents:,}", decimal(kappa.value), interval(kappa)])
    return rows
