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

Failure = tuple[str, str]  # The name of an operator's first output, and the reason.


def fold_remainder(context: Any, node: Any) -> None:
    """PyTorch finds an axis this way in every attention layer, and the library carries no value past it."""
    match [context.get_symbolic_value(value) for value in node.inputs]:
        case [[int(number)], [int(divisor)]] if divisor > 0 and not node.attributes.get_int("fmod"):
            context.set_symbolic_value(node.outputs[0], [number % divisor])


def infer_symbolically(content: bytes, failures: list[Failure]) -> bytes:
    onnx, ir, library = map(importlib.import_module, ("onnx", "onnx_ir", "onnx_shape_inference"))

    def going_on(rule: Any) -> Any:
        """The library stops at the first operator that it cannot follow, though the others may be fine."""

        def guarded(context: Any, node: Any) -> None:
            try:
                rule(context, node)
                if node.op_type == "Mod":
                    fold_remainder(context, node)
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
