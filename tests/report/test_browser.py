"""The report in a real browser."""

import shutil

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from tests.support import LINEAR, TREE, Project, customers

pytestmark = pytest.mark.slow
HOSTILE = ["<img src=x onerror=alert(1)>", "$a_{b$ \"q\" 'r'", "=HYPERLINK(1)", "{{ 7*7 }}"]
TABLE = customers().rename(columns={"age": HOSTILE[0], "noise": HOSTILE[3]})
WORDS = np.random.default_rng(0).choice(
    ["slow", "cheap", "<b>fine</b>", "late", "good", "help"], (300, 7)
)
STUDIES = {
    "binary": (
        TABLE.assign(churn=TABLE["churn"].map({"yes": HOSTILE[1], "no": HOSTILE[2]})),
        "churn",
        TREE,
    ),
    "multiclass": (
        TABLE.rename(columns={"plan": "</title><script>alert(1)</script>"}),
        "</title><script>alert(1)</script>",
        TREE,
    ),
    "regression": (TABLE.rename(columns={"spend": "W" * 90}), "W" * 90, LINEAR),
    "text": (TABLE.assign(note=[" ".join(words) for words in WORDS]), "churn", TREE),
}


@pytest.fixture(scope="module")
def browser():
    path = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if not path:
        pytest.skip("Chromium is not on PATH. Install it, as with `apt-get install chromium`.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.mark.parametrize("name", STUDIES)
def test_the_report_stands_alone_fits_a_phone_and_keeps_text_as_text(browser, tmp_path, name):
    table, target, model = STUDIES[name]
    project = Project.bare(tmp_path, table, target, model).stages()
    url, events = (tmp_path / "reports/report.html").as_uri(), []
    page = browser.new_page(viewport={"width": 360, "height": 740})
    for event in ("console", "pageerror", "dialog", "request"):
        page.on(event, lambda found: events.append(getattr(found, "url", found)))
    page.goto(url)

    assert [event for event in events if not str(event).startswith("data:")] == [url]
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    pictures = page.evaluate(
        "[...document.images].map(i => i.naturalWidth > 0 && i.alt.length > 5)"
    )
    assert all(pictures) and len(pictures) >= len(list(tmp_path.glob("plots/*/*.png"))) - 1
    assert page.locator("script, b").count() == 0
    text = page.inner_text("body")
    assert page.title() == f"Predicting {target}"
    assert all(label in text for label in (HOSTILE if name == "binary" else HOSTILE[::3]))
    score = project.metric("test." + project.metric("cv.metric"))
    assert f"is {score:.4g} (95% interval" in page.inner_text(".result")
    for file in tmp_path.glob("reports/*/*.csv"):
        assert not any(f"{start}=HYPER" in "\n" + file.read_text() for start in ',\n"'), file
