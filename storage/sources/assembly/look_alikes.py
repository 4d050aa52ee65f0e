"""Names that differ only in letter case, in the width of their letters or by a final period."""

import unicodedata
from collections import defaultdict
from dataclasses import replace

import numpy as np

from lstmsweep.objectives import Texts

from ..phrases import listed
from ..records import Labels, Records


def look_alikes(names: Texts) -> list[list[int]]:
    """The indices of such names, in groups."""
    keys = unicodedata.normalize("NFKC", "\n".join(names) + "\n").casefold().replace(".\n", "\n").split("\n")[:-1]
    if len(set(keys)) == len(keys):
        return []
    groups = defaultdict(list)
    for index, key in enumerate(keys):
        groups[key].append(index)
    return [group for group in groups.values() if len(group) > 1]


def without_aliases(records: Records) -> Records:
    """Ids that look alike and never share a time are one series, under its commonest spelling."""
    ids, times = records.ids, records.times
    if not (groups := look_alikes(ids.names)):
        return records
    counts, own = np.bincount(ids.codes, minlength=len(ids.names)), np.arange(len(ids.names))
    usual = own.copy()
    for group in groups:
        usual[group] = group[counts[group].argmax()]
    stamps, ranks = np.unique(times.stamps, return_inverse=True)
    pairs = np.sort(usual[ids.codes] * len(stamps) + ranks[times.codes])
    usual = np.where(np.isin(usual, pairs[1:][np.diff(pairs) == 0] // len(stamps)), own, usual)
    if (usual == own).all():
        return records
    kept, codes = np.unique(usual, return_inverse=True)
    fact = ("ids joined to their usual spelling", listed(ids.names[usual != own]))
    return replace(records, ids=Labels(ids.names[kept], codes[ids.codes]), facts=(*records.facts, fact))
