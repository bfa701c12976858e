"""Find the captions of scalars. The index keeps only their points, so this looks at the start of each log."""

import contextlib

from mindview.loading.sources import read_at
from mindview.logs.folder import Logs
from mindview.logs.remembered import remembered
from mindview.proto import tensorboard_pb2
from mindview.readers.framing import Records
from mindview.readers.values.messages import Caption, Undecodable, as_text, parse
from mindview.store.run import Run

SEARCHED_BYTES = 256 << 10
_PLUGIN_NAME = b"\x0a\x07scalars"  # As it is on the wire. PyTorch's scalars have no metadata at all.


@remembered
def scalar_captions(logs: Logs, run: Run) -> dict[str, Caption]:
    captions: dict[str, Caption] = {}
    unseen = set(run.tags("scalar"))
    for file in run.files:
        if file.format != "tensorboard" or not unseen:
            continue
        with contextlib.suppress(OSError, Undecodable), logs.source_of(file).open(file.path) as read_into:
            head = read_at(read_into, 0, min(file.size, SEARCHED_BYTES))
            for *_, payload in Records(head) if _PLUGIN_NAME in head else ():
                for value in parse(tensorboard_pb2.Event, payload).summary.value:
                    if (tag := value.tag.decode(errors="backslashreplace")) in unseen:
                        unseen.remove(tag)
                        texts = value.metadata.display_name, value.metadata.summary_description
                        captions[tag] = Caption(*map(as_text, texts))
                if not unseen:
                    break
    return captions
