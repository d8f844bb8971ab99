import functools
import hashlib
import http.server
import threading

import pytest

from tabstudy.core.errors import StudyError
from tabstudy.reading import sources
from tabstudy.reading.ingest import ingest
from tabstudy.reading.params import IngestParams

TEXT = b"a,b\n1,x\n2,y\n"
SHA256 = hashlib.sha256(TEXT).hexdigest()


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TABSTUDY_DOWNLOADS", str(tmp_path / "downloads"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for folder in ("data/raw", "elsewhere"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "t.csv").write_bytes(TEXT)


@pytest.fixture
def url(tmp_path):
    handler = functools.partial(
        http.server.SimpleHTTPRequestHandler, directory=tmp_path / "elsewhere"
    )
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/t.csv"
        server.shutdown()


def test_a_download_is_checked_and_kept(tmp_path, url):
    assert ingest(IngestParams(source=url, sha256=SHA256))[0]["a"].tolist() == [1, 2]
    (tmp_path / "elsewhere/t.csv").unlink()
    assert ingest(IngestParams(source=url, sha256=SHA256))[0]["a"].tolist() == [1, 2]


def test_a_changed_download_is_refused(tmp_path, url):
    with pytest.raises(StudyError, match="cut off or has changed"):
        ingest(IngestParams(source=url, sha256="0" * 64))
    assert not (tmp_path / "downloads/t.csv").exists()


@pytest.mark.parametrize("fault", ["cut off", "altered", "silent", "busy"])
@pytest.mark.parametrize("times", [2, 3])
def test_a_failed_download_is_tried_twice_more(tmp_path, monkeypatch, fault, times):
    asked, released = [], threading.Event()

    class Unreliable(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            now = fault if len(asked) <= times else ""
            if now == "silent":
                released.wait()
                return
            self.send_response(503 if now == "busy" else 200)
            self.send_header("Content-Length", str(len(TEXT)))
            self.end_headers()
            self.wfile.write({"cut off": TEXT[:8], "altered": TEXT.upper()}.get(now, TEXT))

    monkeypatch.setattr(sources, "TIMEOUT_SECONDS", 0.5)
    monkeypatch.setattr("pooch.core.time.sleep", lambda _: None)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Unreliable) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        params = IngestParams(source=f"http://127.0.0.1:{server.server_port}/t.csv", sha256=SHA256)
        try:
            if times == 3:
                with pytest.raises(StudyError, match=r"has changed|Cannot download"):
                    ingest(params)
                assert len(asked) == 3 and not list((tmp_path / "downloads").iterdir())
            assert ingest(params)[0]["b"].tolist() == ["x", "y"]
        finally:
            released.set()
            server.shutdown()


def test_a_users_own_file_among_the_downloads_is_never_replaced(tmp_path, url):
    (tmp_path / "downloads").mkdir()
    (tmp_path / "downloads/t.csv").write_text("mine")
    with pytest.raises(StudyError, match="has the SHA-256"):
        ingest(IngestParams(source=url, sha256=SHA256))
    assert (tmp_path / "downloads/t.csv").read_text() == "mine"


def test_a_url_needs_its_checksum(url):
    with pytest.raises(StudyError, match=r"ingest\.sha256"):
        ingest(IngestParams(source=url))


@pytest.mark.parametrize(
    "source", ["elsewhere/t.csv", "data/raw/../../elsewhere/t.csv", "data/raw/link/t.csv"]
)
def test_a_file_that_dvc_cannot_watch_is_refused(tmp_path, source):
    (tmp_path / "data/raw/link").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(StudyError, match="where DVC cannot see it change"):
        ingest(IngestParams(source=source))


def test_a_misspelt_file_gets_a_suggestion():
    with pytest.raises(StudyError, match=r"Did you mean 'data/raw/t\.csv'"):
        ingest(IngestParams(source="data/raw/tt.csv"))


def test_a_function_is_a_source():
    iris, _ = ingest(IngestParams(source="sklearn.datasets.load_iris"))
    assert iris["target"].value_counts().to_dict() == {
        "setosa": 50,
        "versicolor": 50,
        "virginica": 50,
    }
    moons, _ = ingest(
        IngestParams(source="sklearn.datasets.make_moons", arguments={"n_samples": 30})
    )
    assert (list(moons.columns), len(moons)) == (["column_1", "column_2", "target"], 30)


def test_a_test_file_is_read_by_the_training_files_schema(tmp_path):
    (tmp_path / "data/raw/test.csv").write_text("b;a\nX;3,5\nz;4\n")
    table, schema = ingest(IngestParams(source="data/raw/t.csv", test_source="data/raw/test.csv"))
    assert table.to_dict("list") == {"a": [1, 2, 3.5, 4], "b": ["x", "y", "x", "z"]}
    assert schema.test_from == 2
