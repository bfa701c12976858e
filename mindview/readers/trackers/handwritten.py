"""A log that a user's own script wrote as CSV or JSON Lines.

Neither a name nor a column is enough: `results.csv` can compare models, predictions have a `loss`, and
transactions a `step`. So a file counts when all the signs agree, or when the user names it.
"""

import re

from mindview.readers.log_format import LogFile
from mindview.readers.records import Facts
from mindview.readers.trackers.copies import is_copy
from mindview.readers.trackers.layout import STEP_NAMES, Sample, plain, sample
from mindview.readers.trackers.own_names import FreelyNamed
from mindview.readers.trackers.plan import (
    Plan,
    column,
    counts,
    curves,
    find_step,
    make_plan,
    named,
)

_LOG_NAME = re.compile(
    r"(?i)log(?!i[nst])|metric|hist|progress|result|loss|curve|stat(s|istics)|scalar|train|summary|record|reward"
)
_HISTORY_NAME = re.compile(r"(?i)hist|log(?!i[nst])|loss|curve|metric")
_OF_SCORES = re.compile(r"(?i)best|final|last|test|eval|result|summary|score|\.json$")
_LOSS = re.compile(r"(?<!packet_)(?<!profit_)(?<!stop_)(?<!path_)(?<!heat_)(?<!g)(?<!b)loss")
_EPISODE_RETURN = re.compile(r"(?:^|_)ep(?:isode|isodic)?_?re[wt]")  # To an agent, what a loss is to others.
_OF_A_SPLIT = re.compile(r"(?:^|_)(?:train|training|val|valid|validation|eval|test)(?:_|$)")
_METRIC = re.compile(
    r"accuracy|reward|fitness|perplexity|learning_?rate|grad_?norm|epret|(?:ep|episode|episodic|mean|avg|average)_?return"
    r"|(?:^|_)(?:acc\d*(?!_?[xyz]$)|lr|ppl|nll|bpc|bpb|kl|elbo|f1|auc|auroc|map\d*|m?iou|dice|bleu|wer|cer|psnr"
    r"|ssim|fid|r?mse|mae|top_?[15]|precision|recall|entropy)(?:_|$)"
)
_OF_AN_EXAMPLE = re.compile(
    r"pred|preds|prediction|predicted|label|y_(?:true|pred)|ground_truth|action|obs|observation"
)
_ANY_SIGN = re.compile(rb"(?i)loss|train|val[_/ i]|reward|acc|wall time|ep(?:isode|isodic)?_?re[wt]")


def _doubt(name: str, found: Sample, plan: Plan) -> str | None:
    """Why a table is not clearly a training log."""
    if plan.step and [*map(plain, found.names)] == ["wall_time", "step", "value"]:  # Saved from TensorBoard.
        return None
    numeric = [plain(each) for each in curves(found, plan)]
    texts = [each for each in plan.texts if each not in (plan.time, plan.prefix)]
    if plan.prefix and "value" in numeric:
        numeric += (plain(str(tag)) for tag in set(column(found, plan.prefix)))
    has_loss, has_split = any(map(_LOSS.search, numeric)), any(map(_OF_A_SPLIT.search, numeric))
    has_return = any(map(_EPISODE_RETURN.search, numeric))
    has_metric = has_return or any(map(_METRIC.search, numeric))
    if not plan.step:
        if steps := named(found, STEP_NAMES):
            if not _is_fractional(found, steps[0]):
                return f"its column {steps[0]!r} does not count upwards"
        elif not (
            has_loss and has_split and not texts and _HISTORY_NAME.search(name) and len(found.rows) > 2
        ):
            return "it has no column such as step, iteration or epoch"
    if not (has_loss or has_metric or has_split):
        return "it has no column such as loss, accuracy or reward"
    if not (_LOG_NAME.search(name) or has_loss or has_return or (has_metric and has_split)):
        return "neither its name nor a loss shows that it is a log"
    if len(texts) > len(numeric) + has_loss - 1:
        return "most of its columns are not numbers"
    if examples := [each for each in found.names if _OF_AN_EXAMPLE.fullmatch(plain(each))]:
        return f"its column {examples[0]!r} suggests that the rows are examples"
    first = column(found, found.names[0])
    if found.names[0] in texts and len(set(first)) == len(first) > 1 and not str(first[0])[:1].isdigit():
        return f"each row has another {found.names[0]!r}, as in a comparison"
    return None


def _is_fractional(found: Sample, name: str) -> bool:
    """Whether a column rises by parts, as an epoch of 0.25, 0.5 and so on."""
    values = [value for value in column(found, name) if type(value) is float]
    return len(values) > 1 and values == sorted(values) and values[0] < values[-1] < 1e6


class Handwritten(FreelyNamed):
    def step_column(self, found: Sample) -> str | None:
        index = (
            "" if "" in found.layout.columns and counts(column(found, "")) else None
        )  # As pandas writes it.
        return find_step(found) or index

    def facts(self, file: LogFile, found: Sample) -> Facts:
        parts = [name for name in named(found, STEP_NAMES) if _is_fractional(found, name)]
        return Facts(axes={"*": parts[0]} if parts and not find_step(found) else {})

    def recognise(self, file: LogFile) -> bool | str | None:
        name = file.listed.name
        is_log_like = file.named or bool(_LOG_NAME.search(name))
        if is_copy(file) or not (is_log_like or _ANY_SIGN.search(file.head()[:2048].replace(b"\0", b""))):
            return False if file.listed.size else None
        # Most such files are what a program printed, which is not worth a word.
        found, is_printed = sample(file), name.endswith((".log", ".txt")) and not file.named
        if found is None or (isinstance(found, Sample) and not found.rows):
            return None
        if isinstance(found, str):
            return is_log_like and not is_printed and found
        plan = make_plan(found, self.step_column(found))
        if not plan.step and (found.layout.separator == " "):
            return False
        if len(found.rows) < 2 and not (plan.step and (file.named or not _OF_SCORES.search(name))):
            return is_log_like and "it has one row, as final scores do"
        if file.named:
            return bool(curves(found, plan)) or "it has no column of numbers"
        doubt = _doubt(name, found, plan)
        return True if doubt is None else (bool(plan.step) or (is_log_like and not is_printed)) and doubt
