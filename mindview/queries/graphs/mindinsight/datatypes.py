"""MindInsight's names for MindSpore's data types."""

_NUMBERS = [f"{kind}{{}}{bits}" for kind in ("INT", "UINT") for bits in (8, 16, 32, 64)]
_NUMBERS += [f"FLOAT{{}}{bits}" for bits in (16, 32, 64)]
_SINGLES = ["BOOL{}", *_NUMBERS, "STRING{}", "TENSOR{}", "GRAPH{}"]
_OTHERS = "TUPLE LIST DICT NONE SYM_INST BASE_INT BASE_UINT BASE_FLOAT TYPE ANYTHING REFKEY REF"

UNDEFINED = "DT_UNDEFINED"
TENSOR, TUPLE = 14, 31
# MindInsight's list ends at 42, and it reads any later type as no type at all.
NAMES = dict(
    enumerate(
        f"DT_{name}"
        for name in (
            "UNDEFINED",
            *(single.format(plural) for plural in ("", "S") for single in _SINGLES),
            *_OTHERS.split(),
        )
    )
)


def name_of_number(number: int) -> str:
    return NAMES.get(number, UNDEFINED)


def name_of_dtype(dtype: str) -> str:
    """From NumPy's spelling."""
    name = f"DT_{dtype.upper()}"
    return name if name in NAMES.values() else UNDEFINED
