"""Read the YAML and JSON files in which frameworks save a run's settings."""

from collections.abc import Iterator

from mindview.readers.log_format import Batch, LogFile, Reader
from mindview.readers.records import Facts
from mindview.readers.settings import MAX_SETTINGS_BYTES, TOO_LARGE, bounded, plain_json
from mindview.readers.yaml_settings import plain_yaml


class SettingsFile(Reader):
    changes = "rewritten"

    def read(self, file: LogFile) -> Iterator[Batch]:
        if file.listed.size > MAX_SETTINGS_BYTES:
            raise ValueError(TOO_LARGE)
        raw = file.read(0, file.listed.size)
        document = plain_json(raw) if file.listed.name.endswith(".json") and raw.strip() else plain_yaml(raw)
        yield Batch(file.listed.size, facts=Facts() if document is None else self.facts(document))

    def facts(self, document: object) -> Facts:
        # A Hugging Face model's configuration, which the Trainer also logs as text.
        of_model = isinstance(document, dict) and "transformers_version" in document
        return Facts(settings=bounded(document, "model" if of_model else ""))


class HydraOverrides(SettingsFile):
    """What the command line changed, which tells the runs of a sweep apart."""

    def facts(self, document: object) -> Facts:
        changes = bounded({"": document}).values()
        return Facts(details={"overrides": " ".join(map(str, changes))} if changes else {})
