"""Index runs on the workers of a Dask cluster, which write to a workspace that they share with us."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mindview.errors import BadInput, import_extra
from mindview.loading.run_loader import RunLoader
from mindview.loading.saver import Saver
from mindview.loading.watcher import FoundRun
from mindview.retention.indexes import IN_USE_LOCK
from mindview.store.index import Index

BATCHES_PER_THREAD = 4  # Small enough to balance the load, and to lose little with a worker.
CONNECT_SECONDS = 15


def bytes_of(runs: Sequence[FoundRun]) -> int:
    return sum(file.size for run in runs for file in run.files)


def index_on_cluster(address: str, runs: Sequence[FoundRun], folder: Path) -> Iterator[int]:
    """Yield the log bytes of each batch as it is done. Dask gives a lost worker's batches to another."""
    distributed = import_extra("distributed", "dask", "--scheduler")
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise BadInput(f"Cannot reach the Dask scheduler at {address}: {error}.") from error
    with client:
        largest_first = sorted(runs, key=lambda run: bytes_of([run]), reverse=True)
        count = min(len(runs), BATCHES_PER_THREAD * max(2, sum(client.nthreads().values())))
        batches = [_Batch(largest_first[number::count], folder) for number in range(count)]
        try:
            for future in distributed.as_completed(
                client.map(_Batch.index, batches, pure=False), loop=client.loop
            ):
                yield future.result()
        except Exception as error:
            raise BadInput(
                f"Indexing failed on the cluster: {str(error).rstrip('.')}. Its machines need this "
                "version of MindView, and the logs and the workspace at the same paths as here."
            ) from error


class _Batch:
    """Not a tuple, which Dask would take apart."""

    def __init__(self, runs: Sequence[FoundRun], folder: Path) -> None:
        self.runs, self.folder = runs, folder

    def index(self) -> int:
        if not (self.folder / IN_USE_LOCK).exists():
            raise FileNotFoundError(f"a worker does not see {self.folder}")
        index = Index(self.folder)
        try:
            saver = Saver(index)
            for found in self.runs:
                saver.save([RunLoader(found, saver.saved, index, lambda _: None).load()], everything=True)
            if index.failure:
                raise OSError(index.failure)
        finally:
            index.close()
        return bytes_of(self.runs)
