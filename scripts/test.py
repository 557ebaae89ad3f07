"""Install, then run the tests. Arguments go to pytest."""

import os
import sys

from install import ROOT, become, install

install("dev")
os.chdir(ROOT)
become("-m", "pytest", "-n", "auto", "--maxprocesses", "4", "--dist", "loadfile", *sys.argv[1:])
