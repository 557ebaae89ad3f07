"""Install, then serve with play money. Arguments go to `thirtysix serve`."""

import sys

from install import become, install

install("service")
become("-m", "thirtysix", "serve", "--demo", *sys.argv[1:])
