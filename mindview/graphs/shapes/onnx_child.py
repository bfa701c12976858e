"""Infer the shapes of the ONNX model on standard input. Prints a line of JSON, then the model.

Inference is partly native code that some damaged models crash, and it can take long, so it gets a process of
its own. With `--symbolic`, sizes are first carried as formulas, which takes most of a second to import.
"""

import importlib
import importlib.util
import json
import logging
import re
import sys
from typing import Any

MAX_RANK = 32

Failure = tuple[str, str]  # The name of an operator's first output, and the reason.


def fold_remainder(context: Any, node: Any) -> None:
    """PyTorch finds an axis this way in every attention layer."""
    match [context.get_symbolic_value(value) for value in node.inputs]:
        case [[int(number)], [int(divisor)]] if divisor > 0 and not node.attributes.get_int("fmod"):
            context.set_symbolic_value(node.outputs[0], [number % divisor])


def fold_expansion(context: Any, node: Any) -> None:
    """PyTorch writes the sizes for `expand` as `Where(sizes == -1, 1, sizes)`."""
    condition, instead, given = node.inputs
    test = condition.producer()
    if test is not None and test.op_type == "Equal" and test.inputs[0] is given:
        sizes, marks, ones = map(context.get_symbolic_value, (given, test.inputs[1], instead))
        if sizes and marks and ones and all(mark == -1 for mark in marks) and all(one == 1 for one in ones):
            context.set_symbolic_value(node.outputs[0], [1 if size == -1 else size for size in sizes])


def fold_filling(context: Any, node: Any) -> None:
    fill = node.attributes.get_tensor("value")
    match context.get_symbolic_value(node.inputs[0]):
        case [int(count)] if count <= MAX_RANK and fill is not None and fill.dtype.is_integer():
            context.set_symbolic_value(node.outputs[0], [fill.numpy().item()] * count)


# The library carries no value past these, though sizes pass through them in most of PyTorch's exports.
FOLDS = {"Mod": fold_remainder, "Where": fold_expansion, "ConstantOfShape": fold_filling}


def infer_symbolically(content: bytes, failures: list[Failure]) -> bytes:
    onnx, ir, library = map(importlib.import_module, ("onnx", "onnx_ir", "onnx_shape_inference"))

    def going_on(rule: Any) -> Any:
        """The library stops at the first operator that it cannot follow, though the others may be fine."""

        def guarded(context: Any, node: Any) -> None:
            try:
                rule(context, node)
                if fold := FOLDS.get(node.op_type):
                    fold(context, node)
            except Exception as error:
                failures.append((node.outputs[0].name, getattr(error, "message", None) or str(error)))

        return guarded

    registry = library.registry
    rules = [
        (domain, op, version, registry.get(domain, op, version))
        for domain, op, versions in registry.iter_supported()
        for version in versions
    ]
    for domain, op, version, rule in rules:
        registry.register(domain, op, version)(going_on(rule))

    model = ir.from_proto(onnx.ModelProto.FromString(content))
    library.infer_symbolic_shapes(model, warn_on_missing=False)
    proto = ir.to_proto(model)
    graphs = [proto.graph, *proto.functions]
    for graph in graphs:
        graphs += (each.g for node in graph.node for each in node.attribute if each.HasField("g"))
        for info in *graph.value_info, *graph.input, *graph.output:
            for dim in () if isinstance(info, str) else info.type.tensor_type.shape.dim:
                if re.search(r"\b_d\d+\b", dim.dim_param):  # The library numbers the sizes it cannot tell.
                    dim.Clear()
    answer: bytes = proto.SerializeToString()
    return answer


def main() -> None:
    logging.disable()
    content, failures = sys.stdin.buffer.read(), list[Failure]()
    if "--symbolic" in sys.argv:
        content = infer_symbolically(content, failures)
    elif spec := importlib.util.find_spec("onnx"):
        # Importing the package loads NumPy and protobuf, and takes many times as long as a usual inference.
        # Only its extension is needed, so the package is entered without being run.
        sys.modules["onnx"] = importlib.util.module_from_spec(spec)
    native = importlib.import_module("onnx.onnx_cpp2py_export")
    complaint = ""
    try:
        model = native.shape_inference.infer_shapes(content, False, True, True)  # Strict, and with values.
    except Exception as error:
        complaint = str(error)  # Only the strict mode names the operators that do not fit.
        try:
            model = native.shape_inference.infer_shapes(content, False, False, True)
        except Exception:
            if "--symbolic" not in sys.argv:
                raise
            model = content
    standard = sorted({schema.name for schema in native.defs.get_all_schemas() if not schema.domain})
    sys.stdout.buffer.write(json.dumps([standard, failures, complaint]).encode() + b"\n" + model)


if __name__ == "__main__":
    try:
        main()
    except Exception as error:  # Whatever its C++ throws.
        sys.exit(" ".join(str(error).split()))
