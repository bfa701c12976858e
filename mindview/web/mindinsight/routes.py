"""Answer a request below /v1/mindinsight, with errors in MindInsight's shape."""

from collections.abc import Callable

from flask import Response, request
from werkzeug.exceptions import HTTPException

from mindview.errors import MindViewError, NotReady
from mindview.jsonify import to_json
from mindview.queries.folder import Logs
from mindview.web.compat import SEE_DOCS
from mindview.web.mindinsight import graphs, jobs, landscapes, lineage, optimizer, summaries, tensors
from mindview.web.mindinsight.errors import Code, Refusal
from mindview.web.routing import respond
from mindview.wording import encodable

ROUTES: dict[str, dict[str, Callable[[Logs], object]]] = {
    "ui-config": {"GET": lambda logs: {"enable_debugger": False}},
    "datavisual/train-jobs": {"GET": jobs.train_jobs},
    "datavisual/train-job-caches": {"POST": jobs.cache},
    "datavisual/plugins": {"GET": jobs.plugins},
    "datavisual/single-job": {"GET": jobs.single_job},
    "datavisual/scalar/metadata": {"GET": summaries.scalar_metadata},
    "datavisual/scalars": {"GET": summaries.scalars},
    "datavisual/image/metadata": {"GET": summaries.image_metadata},
    "datavisual/image/single-image": {"GET": summaries.single_image},
    "datavisual/histograms": {"GET": summaries.histograms},
    "datavisual/tensors": {"GET": tensors.tensors},
    "datavisual/graphs/nodes": {"GET": graphs.nodes},
    "datavisual/graphs/nodes/names": {"GET": graphs.names},
    "datavisual/graphs/nodes/all": {"GET": graphs.all_nodes},
    "datavisual/graphs/single-node": {"GET": graphs.single_node},
    "datavisual/landscape/intervals": {"GET": landscapes.intervals},
    "datavisual/landscape/landscapes": {"GET": landscapes.landscapes},
    "lineagemgr/lineages": {"POST": lineage.search, "PUT": lineage.annotate},
    "datasets/dataset_graph": {"GET": lineage.dataset_graph},
    "optimizer/targets/search": {"POST": optimizer.targets},
}


def answer(logs: Logs, route: str) -> Response:
    try:
        if route not in ROUTES:
            raise Refusal(Code.NO_ROUTE, f"MindView lacks this route of MindInsight. {SEE_DOCS}", 404)
        if not (translate := ROUTES[route].get("GET" if request.method == "HEAD" else request.method)):
            raise Refusal(Code.NO_METHOD, f"This route takes only {' and '.join(ROUTES[route])}.", 405)
        return respond(translate(logs))
    except Refusal as refusal:
        return _error(refusal.code, str(refusal), refusal.status)
    except NotReady as error:
        return _error(Code.WRONG_VALUE, str(error), 503)
    except MindViewError as error:
        return _error(Code.NO_JOB if error.code == "unknown_run" else Code.WRONG_VALUE, str(error), 400)
    except HTTPException as error:
        return _error(Code.WRONG_VALUE, error.description or error.name, error.code or 400)


def _error(code: Code, message: str, status: int) -> Response:
    body = {"error_code": code.value, "error_msg": encodable(message)}
    return Response(to_json(body), status, content_type="application/json")
