"""Install, then run the tests. Arguments go to pytest."""

import os
import sys

from install import ROOT, become, install

install("dev")
os.chdir(ROOT)
# One more than the cores, since many tests wait for a server, a browser or a clock.
workers = str(min((os.cpu_count() or 1) + 1, 4))
become("-m", "pytest", "-n", workers, "--dist", "loadfile", *sys.argv[1:])
