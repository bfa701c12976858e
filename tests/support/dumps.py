"""The sample dump, and short ways to write tensors."""

import json

import ml_dtypes
import numpy as np

from tests.support import SAMPLES

SAMPLE = SAMPLES / "opcheck"
_TRUTH = json.loads((SAMPLE / "truth.json").read_text())
ROOT = SAMPLE / _TRUTH["root"]
DUMP = _TRUTH["root"].rpartition("/")[0]
TRUTH = [(op["id"], op["name"], op["verdict"]) for op in _TRUTH["ops"]]


def maker(dtype):
    return lambda values: np.array(values, np.float64).astype(dtype)


f16, bf16, f32, f64, i8, i32 = map(maker, ("f2", ml_dtypes.bfloat16, "f4", "f8", "i1", "i4"))


def verdicts(report):
    return [(op["id"], op["name"], op["verdict"]) for op in report["ops"]]
