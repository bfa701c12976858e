"""The Python API: logs as NumPy arrays or a pandas frame, with no server."""

import weakref
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, overload

import numpy as np
from numpy.typing import NDArray

from mindview.analysis.findings.model import Finding
from mindview.errors import NotFound, import_extra
from mindview.logs.folder import Location, Logs
from mindview.queries.curves import export
from mindview.queries.findings import findings
from mindview.queries.profiles import report
from mindview.queries.profiles.files import traces_of
from mindview.queries.runs import listing, runs, status
from mindview.readers.points import NO_POINTS, join

if TYPE_CHECKING:
    import pandas

Names = str | Iterable[str] | None


class Scalars:
    """Points as columns of equal length, one series after another and each in the order of its chart."""

    steps: NDArray[np.int64]
    wall_times: NDArray[np.float64]  # Unix seconds.
    values: NDArray[np.float64]
    replaced: int  # Points left out as a resume replaced them. `all_writes` gives those.
    in_other_lines: int  # Points left out as other jobs or ranks wrote them. `all_lines` gives those.

    def __init__(self, chosen: export.Selection) -> None:
        self.replaced, self.in_other_lines = chosen.replaced, chosen.in_other_lines
        self._columns, self._lengths = chosen.columns, [line.count for _, line in chosen.lines]
        self._names = {
            "run": [names[0] for names, _ in chosen.lines],
            "tag": [names[1] for names, _ in chosen.lines],
            "line": [line.label for _, line in chosen.lines],
        }
        self.steps, self.wall_times, self.values = join(
            [NO_POINTS, *(line.read() for _, line in chosen.lines)]
        )

    @property
    def runs(self) -> NDArray[np.object_]:
        return np.repeat(np.array(self._names["run"], object), self._lengths)

    @property
    def tags(self) -> NDArray[np.object_]:
        return np.repeat(np.array(self._names["tag"], object), self._lengths)

    @property
    def lines(self) -> NDArray[np.object_]:
        """Such as "job 2" or "rank 1", and empty where a tag has only one line."""
        return np.repeat(np.array(self._names["line"], object), self._lengths)

    def to_pandas(self) -> "pandas.DataFrame":
        """A frame with columns run, tag, with `all_lines` line, then step, wall_time and value."""
        library = import_extra("pandas", "pandas", "A data frame")
        names = {name: library.Categorical(self._names[name]).repeat(self._lengths) for name in self._columns}
        numbers = zip(export.POINT_COLUMNS, (self.steps, self.wall_times, self.values), strict=True)
        frame: pandas.DataFrame = library.DataFrame(names | dict(numbers))
        return frame

    def __len__(self) -> int:
        return len(self.steps)

    def __repr__(self) -> str:
        aside = {"all_writes": self.replaced, "all_lines": self.in_other_lines}
        more = "".join(f", {count:,} more with {name}=True" for name, count in aside.items() if count)
        return f"<Scalars: {len(self):,} points of {len(self._lengths):,} series{more}>"


class Reader:
    """What `mindview.open` returns. `run` and `tag` arguments take one name, several, or None for all."""

    def __init__(self, logs: Logs) -> None:
        self._logs = logs
        self._close = weakref.finalize(self, logs.close)

    def runs(self) -> list[str]:
        return [run.name for run in self._logs.runs()]

    def tags(self, run: Names = None, *, kind: str = "scalar") -> list[str]:
        """The tags of one kind, such as "scalar", "image" or "histogram", that any of the runs has."""
        names = self._run_names(run)
        return [each.tag for each in runs.tags(self._logs, names).tags if each.kind == kind] if names else []

    @overload
    def scalars(
        self,
        run: Names = ...,
        tag: Names = ...,
        *,
        all_writes: bool = ...,
        all_lines: bool = ...,
        as_frame: Literal[False] = ...,
    ) -> Scalars: ...
    @overload
    def scalars(
        self,
        run: Names = ...,
        tag: Names = ...,
        *,
        all_writes: bool = ...,
        all_lines: bool = ...,
        as_frame: Literal[True],
    ) -> "pandas.DataFrame": ...
    def scalars(
        self,
        run: Names = None,
        tag: Names = None,
        *,
        all_writes: bool = False,
        all_lines: bool = False,
        as_frame: bool = False,
    ) -> "Scalars | pandas.DataFrame":
        """Every point. A run that lacks a tag adds nothing, but a tag that all of them lack is an error."""
        names, tags = self._run_names(run), _listed(tag)
        chosen = self._logs.runs(names) if names and (tags or tag is None) else []
        self._require(tags if chosen else [], names)
        scalars = Scalars(export.Selection(chosen, tags, "writes" if all_writes else "auto", all_lines))
        return scalars.to_pandas() if as_frame else scalars

    def hparams(self) -> dict[str, dict[str, float | str | bool]]:
        """Each run's hyperparameters."""
        return {run.name: dict(run.hparams) for run in runs.runs(self._logs).runs}

    def trainings(self, *, filter: str = "", sort: str = "") -> "pandas.DataFrame":
        """What `mindview list` gives: a row for each training, with columns like `lr` and `min(loss)`."""
        library = import_extra("pandas", "pandas", "A data frame")
        frame: pandas.DataFrame = library.DataFrame(listing.frame_columns(self._logs, filter, sort))
        return frame

    def findings(self, run: Names = None, *, train_tag: Names = None, val_tag: Names = None) -> list[Finding]:
        """What `mindview check` reports."""
        names, training, validation = self._run_names(run), _listed(train_tag), _listed(val_tag)
        if not names:
            return []
        self._require(training + validation, names)
        return findings.findings_now(self._logs, names, training, validation).findings

    def profiles(self) -> list[str]:
        """The names of the profiles. Each is one trace, or those of ranks that were traced together."""
        return list(traces_of(self._logs))

    def profile(self, name: Names = None, *, against: str | None = None) -> report.ProfileReport:
        """What `mindview profile` reports, for some profiles or all. `against` names an earlier one."""
        return report.report(self._logs, _listed(name), against)

    def warnings(self) -> list[str]:
        """What could not be read, such as damaged records."""
        return [status.warning_line(problem) for problem in status.status(self._logs).warnings]

    def refresh(self) -> None:
        """Read what has been logged since."""
        self._logs.refresh()

    def close(self) -> None:
        self._close()

    def __enter__(self) -> "Reader":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        now = status.status(self._logs)
        return f"<MindView logs in {now.logdir}: {now.runs:,} runs, {now.points:,} points>"

    def _run_names(self, run: Names) -> list[str]:
        return self.runs() if run is None else _listed(run)

    def _require(self, tags: Iterable[str], names: Sequence[str]) -> None:
        chosen = self._logs.runs(names)
        for tag in tags:
            if not any(run.has(tag, "scalar") for run in chosen):
                raise NotFound(f"There is no scalar tag named {tag!r}.", "unknown_tag")


def _listed(names: Names) -> list[str]:
    return [] if names is None else [names] if isinstance(names, str) else list(names)


def open(logdir: Location, *, workspace: Location | None = None) -> Reader:
    """Read a folder of logs. `workspace` is where the index is kept, as for the `mindview` command."""
    return Reader(Logs.read(logdir, workspace))
