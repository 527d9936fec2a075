"""Prints, as JSON, what SciPy makes of a table of profiles: the linkage, and each cut with its index and diameters."""
import json
import sys

import numpy
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import pdist

profiles = numpy.loadtxt(sys.argv[1], delimiter=",", skiprows=1)[:, 1:]
count = len(profiles)


def squares(rows):
    return ((rows - rows.mean(axis=0)) ** 2).sum()


def describe(labels, metric):
    groups = [numpy.flatnonzero(labels == label) for label in set(labels)]
    within = sum(squares(profiles[group]) for group in groups)
    return {
        "index": (squares(profiles) - within) / (len(groups) - 1) / (within / (count - len(groups))),
        "members": [group.tolist() for group in groups],
        "diameters": [pdist(profiles[group], metric).max(initial=0) for group in groups],
    }


def answers(metric):
    tree = linkage(profiles, "average", metric)
    cuts = cut_tree(tree, range(2, count)).T
    return {"linkage": tree.tolist(), "cuts": [describe(labels, metric) for labels in cuts]}


json.dump({"euclidean": answers("euclidean"), "manhattan": answers("cityblock")}, sys.stdout)
