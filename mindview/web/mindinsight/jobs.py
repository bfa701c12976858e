"""The list of train jobs, and the tags of each."""

import posixpath
import time

from flask import request

from mindview.queries.compatible import newest_file_created
from mindview.queries.folder import Logs, Run
from mindview.queries.graphs.mindinsight.tags import graph_files, graph_tags
from mindview.web.mindinsight.errors import Code, Refusal
from mindview.web.mindinsight.folders import Job, all_jobs, job_run
from mindview.web.mindinsight.parameters import (
    KINDS,
    json_body,
    missing,
    name_of,
    one_of,
    page,
    required,
    train_id_of,
)
from mindview.wording import encodable

MAX_PAGE = 999
GRAPH_PLUGINS = {"graph": "normal", "optimized_graph": "optimize"}
PLUGINS = (*KINDS, *GRAPH_PLUGINS)
COMPILED_GRAPH = "ms_output_optimize.pb"  # Listed first, so that clients open it by default.
LAST_TIME = 253_402_000_000  # The end of the year 9999.


def train_jobs(logs: Logs) -> object:
    wanted, jobs = page(10, MAX_PAGE), all_jobs(logs)
    if "train_id" in request.args:
        job = jobs.get(name_of(request.args["train_id"]))
        found, wanted = [job] if job else [], slice(None)
    else:
        found = sorted(jobs.values(), key=lambda job: -job.updated)
    return {
        "name": encodable(posixpath.basename(logs.location)),
        "total": len(found),
        "load_status": "loading" if logs.snapshot().loading else "loaded",
        "train_jobs": [_describe(logs, job) for job in found[wanted]],
    }


def cache(logs: Logs) -> object:
    """Every run is loaded anyway, so this only moves these to the front of the queue."""
    body = json_body(Code.MISSING)
    if not isinstance(body, dict) or (train_ids := body.get("train_ids")) is None:
        raise missing("train_ids")
    if not isinstance(train_ids, list) or not all(isinstance(each, str) for each in train_ids):
        raise Refusal(Code.WRONG_TYPE, "The parameter 'train_ids' must be a list of strings.")
    jobs = all_jobs(logs)
    known = [(each, jobs[name_of(each)].run) for each in train_ids if name_of(each) in jobs]
    logs.pool.ask_for(run.name for _, run in known)
    return {"cache_result": [{"train_id": each, "cache_status": run.state} for each, run in known]}


def plugins(logs: Logs) -> object:
    one_of("manual_update", request.args.get("manual_update", "false").lower(), ("true", "false"))
    if "\0" in (train_id := required("train_id")):
        raise Refusal(Code.NULL_BYTE, "The parameter 'train_id' has a null byte.")
    return {"plugins": _plugins(logs, job_run(logs, train_id))}


def single_job(logs: Logs) -> object:
    plugin, train_id = required("plugin_name"), required("train_id")
    one_of("plugin_name", plugin, PLUGINS, Code.NO_PLUGIN)
    tags = _tags(logs, job_run(logs, train_id), plugin)
    return {"train_jobs": [{"id": train_id, "name": train_id, "tags": tags}]}


def _tags(logs: Logs, run: Run, plugin: str) -> list[str]:
    if plugin in GRAPH_PLUGINS:
        return sorted(graph_tags(logs, run, GRAPH_PLUGINS[plugin]))
    return sorted(f"{tag}/{plugin}" for tag in run.tags(KINDS[plugin]))


def _plugins(logs: Logs, run: Run) -> dict[str, list[str]]:
    tags = {plugin: _tags(logs, run, plugin) for plugin in PLUGINS}
    for plugin in GRAPH_PLUGINS:
        tags[plugin].sort(key=lambda tag: not tag.startswith(COMPILED_GRAPH))
    return tags


def _describe(logs: Logs, job: Job) -> dict[str, object]:
    run, profile = job.run, job.profile
    formats = [file.format for file in run.files]
    created = newest_file_created(run) or job.updated
    described: dict[str, object] = {
        "train_id": train_id_of(run.name),
        "relative_path": train_id_of(run.name),
        "create_time": _local_time(created),
        "update_time": _local_time(job.updated),
        "cache_status": run.state,
        "is_integrity": run.state != "CACHED"
        or all(
            log.end >= log.file.size and not log.fault_count
            for log in run.logs
            if log.file.format in ("mindspore", "tensorboard", "lineage")
        ),
        "summary_files": formats.count("mindspore") + formats.count("tensorboard"),
        "lineage_files": formats.count("lineage"),
        "graph_files": len(graph_files(run)),
        "profiler_dir": profile and f"./{profile.folder}",
        "profiler_type": profile.device if profile else "",
        "dump_dir": job.dump and train_id_of(job.dump),
        "plugins": _plugins(logs, run),
    }
    if profile and profile.device:
        described["graph_mode"] = "dynamic" if profile.dynamic else "static"
    return described


def _local_time(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(min(max(seconds, 0), LAST_TIME)))
