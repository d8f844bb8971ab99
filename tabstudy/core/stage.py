"""The frame around every stage script."""

import gc
import sys
import warnings
from collections.abc import Callable

from tabstudy.core.errors import plain_errors
from tabstudy.core.pin import check_pin
from tabstudy.core.workers import use_one_thread


def run_stage(main: Callable[[], None]) -> None:
    if not sys.warnoptions:
        warnings.simplefilter("ignore")
    gc.freeze()  # the collector would walk the imported libraries at each pass and at exit
    use_one_thread()
    with plain_errors():
        check_pin()
        main()
