"""Tell what a span is from its name, its category and its place, for each profiler's habits."""

import re

from mindview.profiles.model import Label, Purpose, Role

_BY_CATEGORY = {
    "cpu_op": Role.OPERATOR,
    "operator": Role.OPERATOR,
    "user_annotation": Role.ANNOTATION,
    "cuda_runtime": Role.RUNTIME,
    "cuda_driver": Role.RUNTIME,
    "runtime": Role.RUNTIME,
    "python_function": Role.PYTHON,
    "kernel": Role.KERNEL,
    "gpu_memcpy": Role.COPY,
    "gpu_memset": Role.COPY,
    "memcpy": Role.COPY,
    "memset": Role.COPY,
    "trace": Role.FRAME,
}
# For spans with no category. `CPU functions` is from torch.autograd.profiler without Kineto.
_BY_PROCESS = {"CPU OP": Role.OPERATOR, "CPU functions": Role.OPERATOR, "Overlap Analysis": Role.PHASE}
_ASCEND_KERNELS = "AI_", "MIX_", "DSA"

_STEP = re.compile(r"ProfilerStep#\d+|Iteration \d+")
_FETCH = re.compile(r"(?:^|/)(?:Dynamic)?GetNext(?:V2)?(?:-op\d+)?$")
_HOST_COLLECTIVE = re.compile(r"(?:gloo|mpi|ucc|ccl|oneccl_bindings_for_pytorch):")
_WAIT = re.compile(r"c10d::|_?c10d_functional::|record_param_comms")
_SYNCHRONISE = re.compile(
    r"(?:cuda|cu|hip)(?:\w+Synchronize|Memcpy(?:WithStream|DtoH(?:_v2)?)?)$|(?:AscendCL@)?aclrtSynchronize"
)


def label_of(name: str, category: str, process: str, thread: str, task: str) -> Label:
    lower = category.lower()
    role = _BY_CATEGORY.get(lower, Role.OTHER) if category else _BY_PROCESS.get(process, Role.OTHER)
    if process == "Ascend Hardware" and task:
        role = Role.KERNEL if task.startswith(_ASCEND_KERNELS) else Role.TASK
    if lower == "gpu_user_annotation" or role is Role.PYTHON:
        purpose = Purpose.NONE
    elif process in ("HCCL", "Communication") and "Communication" in thread:
        purpose = Purpose.COLLECTIVE
    else:
        purpose = _purpose(name, role)
    if purpose is Purpose.STEP and role is Role.OPERATOR:
        role = Role.ANNOTATION
    return Label(name, category, role, purpose)


def _purpose(name: str, role: Role) -> Purpose:
    if _STEP.fullmatch(name):
        return Purpose.STEP
    if name.startswith("enumerate(DataLoader)#"):
        return Purpose.LOADING
    if role in (Role.OPERATOR, Role.KERNEL) and _FETCH.search(name):
        return Purpose.FETCHING
    if name.lower().startswith(("nccl", "rccl")) if role is Role.KERNEL else _HOST_COLLECTIVE.match(name):
        return Purpose.COLLECTIVE
    if _WAIT.match(name):
        return Purpose.WAITING
    return Purpose.SYNCHRONISING if _SYNCHRONISE.match(name) else Purpose.NONE
