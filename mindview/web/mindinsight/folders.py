"""Train jobs: the runs, and the folders that hold only a profile or a dump."""

import contextlib
import fnmatch
import os
import posixpath
import re
from collections.abc import Iterator

from msgspec import Struct

from mindview.queries.folder import Logs, Run, loaded_run
from mindview.web.mindinsight.errors import Code, Refusal
from mindview.web.mindinsight.parameters import name_of, no_job, stored_tag

# By device, the files that its profiler writes. The first match wins, as every profiler covers the CPU too.
PROFILER_FILES = {
    "ascend": ("ascend_timeline_display*", "output_op_compute_time*", "PROF_*"),
    "gpu": ("gpu_op_*_info*", "gpu_activity_data*"),
    "cpu": ("cpu_op_*_info*",),
}
_OPERATOR_DUMP = re.compile(r"(?:^|/)(?:tensors|atb_dump_data/data)/[^/]+$")


class Profile(Struct, frozen=True):
    folder: str  # From the job's own folder.
    device: str
    dynamic: bool


class Job(Struct):
    run: Run  # Without files, where the folder has no logs.
    updated: float = 0
    profile: Profile | None = None
    dump: str | None = None  # From the log folder.


def all_jobs(logs: Logs) -> dict[str, Job]:
    logs.wait_until_listed()
    jobs = {run.name: Job(run, run.updated) for run in logs.runs()}

    def job_of(name: str, path: str) -> Job:
        if name not in jobs:
            jobs[name] = Job(Run(name, (), "CACHED"))
            with contextlib.suppress(OSError):
                jobs[name].updated = os.stat(path).st_mtime
        return jobs[name]

    snapshot = logs.snapshot()
    for name, path in _paths(logs, snapshot.profiles):
        if name.rpartition("/")[2].startswith("rank_"):
            if os.path.exists(f"{path}/.dump_metadata"):
                job_of(_parent(_parent(name)), path).dump = _parent(name)
        elif profile := _profile(path, name.rpartition("/")[2]):
            job_of(_parent(name), path).profile = profile
    for name, path in snapshot.dumps.items():
        dump = _OPERATOR_DUMP.sub("", name) or "."
        job_of(dump if dump in jobs else _parent(dump), path).dump = dump
    return jobs


def job_run(logs: Logs, train_id: str) -> Run:
    """The loaded run of a job that must exist."""
    if run := loaded_run(logs, name_of(train_id)):
        return run
    if job := all_jobs(logs).get(name_of(train_id)):
        return job.run
    raise no_job(train_id)


def series_of(logs: Logs, train_id: str, tag: str, plugin: str, code: Code) -> tuple[str, str]:
    """MindView's names for the run and the tag of a series that must exist."""
    run = job_run(logs, train_id)
    if (stored := stored_tag(run, tag, plugin)) is None:
        raise Refusal(code, f"{train_id} has no tag {tag!r}. The tags of this route end in '/{plugin}'.")
    return run.name, stored


def _parent(name: str) -> str:
    return posixpath.dirname(name) or "."


def _paths(logs: Logs, names: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    for prefix, source in logs.sources.items():
        start = f"{prefix}/" if prefix else ""
        if not source.remote:
            yield from ((n, f"{source.location}/{n[len(start) :]}") for n in names if n.startswith(start))


def _profile(path: str, folder: str) -> Profile | None:
    files = []
    for place in (path, f"{path}/FRAMEWORK"):
        with contextlib.suppress(OSError):
            files += os.listdir(place)
    if not (files and folder.endswith("_ascend_ms")) and not fnmatch.filter(files, "profiler_info_*.json"):
        return None
    devices = (
        device for device, patterns in PROFILER_FILES.items() for p in patterns if fnmatch.filter(files, p)
    )
    return Profile(folder, next(devices, ""), bool(fnmatch.filter(files, "dynamic_shape_info*")))
