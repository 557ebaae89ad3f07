"""The fault run: python -m tests.faults.run postgres --kills 200 --seed 1

The seed fixes the order of the faults and each client's choices. Timing and pockets vary.
"""

import argparse
import json
import random
from collections import Counter
from contextlib import closing

from tests.faults import model
from tests.faults.crowd import Crowd
from tests.faults.premises import Premises
from tests.harness.server import store_flags, thirtysix

BESIDES_KILLS = {
    "sqlite": ["fill_disk", "fail_writes"],
    "postgres": ["fill_disk", "fail_writes", "lose_commits", "crash_database", "restart_database"],
}


def fault_run(database, kills, seed, tell=lambda _fault: None):
    """The evidence and a tally, if the model and the audit find nothing wrong."""
    dice = random.Random(seed)
    faults = ["kill"] * kills + BESIDES_KILLS[database] * max(kills // 20, 1)
    dice.shuffle(faults)
    with closing(Premises(database, megabytes=128 + 2 * kills)) as premises:
        if not premises.can_fill_disk:
            faults = [fault for fault in faults if fault != "fill_disk"]
        with Crowd(premises.urls, seed) as crowd:
            for fault in faults:
                crowd.play(dice.randint(20, 80))
                tell(fault)
                getattr(premises, fault)(crowd, dice)
                premises.wait_until_ready()
            crowd.play(30)
            evidence = crowd.finish()
        model.check(evidence)
        audit = thirtysix("audit", *store_flags(premises.store))
        model.expect(audit.returncode == 0, "the audit failed", audit.stdout, audit.stderr)
    entries = Counter(entry["type"] for journal in evidence.journals.values() for entry in journal)
    return evidence, {"faults": Counter(faults), "clients": crowd.tally, "entries": entries}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", choices=BESIDES_KILLS)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    _, tally = fault_run(**vars(parser.parse_args()), tell=lambda fault: print(fault, flush=True))
    print(json.dumps(tally, indent=2))
    print("The model and the audit found nothing lost, doubled or mispaid.")
