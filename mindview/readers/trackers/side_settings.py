"""The settings that a trainer or a user's script saves beside its log, such as `args.yaml` or `config.json`."""

from mindview.readers.records import Facts
from mindview.readers.settings_files import SettingsFile


class SavedSettings(SettingsFile):
    def facts(self, document: object) -> Facts:
        is_a_model = isinstance(document, dict) and "transformers_version" in document
        return super().facts({"model": document} if is_a_model else document)
