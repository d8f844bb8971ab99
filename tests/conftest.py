import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tabstudy.core.workers import use_one_thread
from tests.support import DATA

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory):
    """Keep the tests apart from the user's own settings, caches and git identity."""
    home = tmp_path_factory.mktemp("home")
    (home / "gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")
    for name in [name for name in os.environ if name.startswith(("TABSTUDY_", "DVC_"))]:
        del os.environ[name]
    os.environ.update(
        PATH=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        GIT_CONFIG_GLOBAL=str(home / "gitconfig"),
        DVC_SITE_CACHE_DIR=str(home / "dvc"),
        DVC_NO_ANALYTICS="1",
        TABSTUDY_CACHE="off",
        TABSTUDY_JOBS="1",
        TABSTUDY_DOWNLOADS=str(DATA / "studies" if DATA.is_dir() else home),
    )
    use_one_thread()
