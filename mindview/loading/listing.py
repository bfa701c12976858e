"""Say what a search has found besides runs: other files, folders of other kinds, problems and near misses."""

from collections.abc import Iterable, Mapping

from mindview.loading.candidates import DATA_SET
from mindview.loading.folders import Folder
from mindview.loading.sources import below
from mindview.readers.formats import FORMATS
from mindview.readers.records import Listing, NearMiss, Problem

MAX_LISTED = 100  # Problems, and near misses.


def listing_of(folders: Mapping[str, Folder], other_problems: Iterable[Problem]) -> Listing:
    listing = Listing(problems=list(other_problems))
    data_sets: dict[str, NearMiss] = {}  # One file stands for all below a folder at the top.
    for folder in folders.values():
        if folder.problem:
            parent = folders.get(folder.path.rpartition("/")[0])
            if not (parent and parent.problem):
                listing.problems.append(Problem(folder.name, "", None, folder.problem))
        if folder.is_dump:
            listing.dumps[folder.name] = folder.path
        elif folder.may_be_profile:
            listing.profiles.append(folder.name)
        logs = 0
        for each in folder.candidates:
            file, row = each.file, FORMATS[each.file.format]
            if each.error:
                listing.problems.append(Problem(each.run, file.name, None, each.error))
            if isinstance(each.verdict, str):
                miss = NearMiss(below(each.run, file.name), row.title, each.verdict)
                if each.verdict == DATA_SET:
                    data_sets.setdefault(folder.name.partition("/")[0], miss)
                else:
                    listing.near_misses.append(miss)
            elif each.verdict and row.role == "apart":
                listing.files[below(each.run, file.name)] = file
            elif each.verdict and row.role != "file":
                logs += 1
        if logs and logs == folder.entry_count:
            listing.only_logs.add(folder.path)
    if more := len(listing.problems[MAX_LISTED:]):
        listing.problems[MAX_LISTED:] = [Problem(".", "", None, f"{more:,} more places cannot be read.")]
    listing.near_misses = [*data_sets.values(), *listing.near_misses][:MAX_LISTED]
    return listing
