"""Prints a short report for each [game, strategies, options] in the JSON argument."""

import json
import sys

from thirtysix.sim import simulate

reports = []
for game, strategies, options in json.loads(sys.argv[1]):
    # The simulator's own tests hold the compiled engine to CPython's results.
    options = {"samples": 6, "rounds": 80, "engine": "python", "cores": 1} | options
    reports.append(simulate(game, *strategies, **options).as_dict())
    for result in reports[-1]["results"]:
        del result["rounds_per_second"]
print(json.dumps(reports))
