import hashlib
import io
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import ncompress
import pytest

import muc_score
from tests.support.paths import EXAMPLES, KEY, RESPONSE, TEXTS


def tar(members, mode="w"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


def packed(members):
    return ncompress.compress(tar(members))


RESULTS = "muc34/TEST/RESULTS"
MEMBERS = {
    "._muc34": b"\0resource fork",
    "muc34/TASK/CORPORA/tst3/key-tst3.v2": KEY.read_bytes(),
    "muc34/TASK/CORPORA/tst3/tst3-muc4": TEXTS.read_bytes(),
    "muc34/TASK/CORPORA/tst4/key-tst4.v2": KEY.read_bytes().replace(b"DEMO-0", b"DEMO-4"),
    "muc34/TASK/CORPORA/tst4/tst4-muc4": TEXTS.read_bytes().replace(b"DEMO-0", b"DEMO-4"),
    "muc34/TASK/CORPORA/tst4/tst4-muc4.mixed-case": TEXTS.read_bytes()
    .replace(b"DEMO-0", b"DEMO-4")
    .title(),
    f"{RESULTS}/TST3/._final-history-nrad.tst3.Z": b"\0resource fork",
    f"{RESULTS}/TST3/final-history-nrad.tst3.Z": ncompress.compress(
        (EXAMPLES / "history.txt").read_bytes()
    ),
    f"{RESULTS}/TST3/response-templates.tst3.tar.Z": packed(
        {"SITE/response.tst3": RESPONSE.read_bytes()}
    ),
    f"{RESULTS}/TST4/response-templates.tst4.tar.Z": packed(
        {"site-response.tst4": RESPONSE.read_bytes().replace(b"DEMO-0", b"DEMO-4")}
    ),
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MUC_SCORE_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "data"


@pytest.fixture
def server(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as running:
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


@pytest.fixture
def archive(save):
    def make(members=MEMBERS):
        path = save(tar(members, "w:gz"), "muc34.tar.gz")
        return path, hashlib.sha256(path.read_bytes()).hexdigest()

    return make


def test_after_fetching_names_stand_for_files(run, folder, server, archive):
    assert "muc-score fetch" in run("score", "-k", "tst3", RESPONSE, status=2).stderr
    path, sha256 = archive()
    assert (
        run("fetch", "--from", f"{server}/{path.name}", "--sha256", sha256).stdout == f"{folder}\n"
    )
    assert not list(folder.rglob("._*"))
    response = folder / RESULTS / "TST3/SITE/response.tst3"
    assert "history:" in run("score", "-k", "tst3", response, "--history", "tst3").stdout
    assert "micro" in run("ceaf", "-k", "tst3", response).stdout
    run("score", "-k", "tst4", folder / RESULTS / "TST4/site-response.tst4")


def test_a_local_copy_is_unpacked_once(run, folder, archive):
    path, sha256 = archive()
    run("fetch", "--from", path, "--sha256", sha256)
    path.unlink()
    assert run("fetch", "--from", path, "--sha256", sha256).stdout == f"{folder}\n"


def test_a_failed_fetch_leaves_nothing(run, folder, server, archive):
    path, _ = archive()
    assert "SHA-256" in run("fetch", "--from", path, status=2).stderr
    assert "404" in run("fetch", "--from", f"{server}/absent", status=2).stderr
    path, sha256 = archive(MEMBERS | {"muc34/../../outside": b""})
    assert "outside" in run("fetch", "--from", path, "--sha256", sha256, status=2).stderr
    assert list(folder.iterdir()) == []


def test_a_split_joins_its_test_sets(run, folder, archive):
    path, sha256 = archive()
    run("fetch", "--from", path, "--sha256", sha256)
    assert len(muc_score.read_texts("tst4")) == 4
    assert muc_score.read_texts("tst4")["DEMO-4001"].isupper()
    result = muc_score.ceaf.score("muc4-test", RESPONSE)
    assert (len(result.documents), result.missing_messages) == (8, 4)
    assert result.signature == muc_score.ceaf.score(["tst3", "tst4"], RESPONSE).signature


def test_the_real_splits(real_data):
    sizes = [len(muc_score.convert(name)) for name in ("muc4-train", "muc4-valid")]
    assert (
        sizes == [len(muc_score.read_texts(name)) for name in ("dev", "muc4-valid")] == [1300, 200]
    )


def test_a_users_folder_beats_a_name(real_data, tmp_path, monkeypatch):
    (tmp_path / "dev").mkdir()
    (tmp_path / "dev/key").write_bytes(KEY.read_bytes())
    monkeypatch.chdir(tmp_path)
    assert len(muc_score.convert("dev")) == 4


@pytest.mark.parametrize("host", ["", "localhost"])
def test_a_file_url(run, folder, archive, host):
    path, sha256 = archive()
    url = path.rename(path.with_name("an archive")).as_uri().replace("//", f"//{host}", 1)
    assert run("fetch", "--from", url, "--sha256", sha256).stdout == f"{folder}\n"
