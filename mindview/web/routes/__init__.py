"""The routes of /api/v1. Each module lists its own in ROUTES, and is imported when one is asked for."""

# A path's first segment names its module, except for these.
HOMES = {
    **dict.fromkeys(["tags", "run", "unknown-kinds", "lineage"], "runs"),
    "training": "trainings",
    **dict.fromkeys(["list", "compare", "expression"], "table"),
    **dict.fromkeys(["notes", "views"], "saved"),
    **dict.fromkeys(["steps", "images", "audio", "histograms", "tensors", "text"], "summaries"),
    **dict.fromkeys(["pr-curves", "layouts", "landscapes", "embeddings"], "summaries"),
}
