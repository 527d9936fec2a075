"""Times SciPy's linkage, distances included, on a table of profiles. Prints the seconds and the linkage as JSON."""
import json
import sys
import time

import numpy
from scipy.cluster.hierarchy import linkage

path, metric, runs = sys.argv[1:]
profiles = numpy.loadtxt(path, delimiter=",", skiprows=1)[:, 1:].copy()
seconds = []
for _ in range(int(runs)):
    start = time.perf_counter()
    tree = linkage(profiles, "average", {"manhattan": "cityblock"}.get(metric, metric))
    seconds.append(time.perf_counter() - start)
json.dump({"seconds": min(seconds), "linkage": tree.tolist()}, sys.stdout)
