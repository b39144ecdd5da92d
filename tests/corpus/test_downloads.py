import hashlib
import zipfile

import polib
import pytest

from graftmt.corpus import catalogues, opus
from graftmt.corpus.downloads import fetch, fetch_wheel
from graftmt.corpus.reading import read_columns
from graftmt.errors import UserError

DATA = b"some corpus\n"
SHA = hashlib.sha256(DATA).hexdigest()


@pytest.fixture
def target(tmp_path, server, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    (server.root / "corpus.example/v1").mkdir(parents=True)
    (server.root / "corpus.example/v1/a.txt").write_bytes(DATA)
    (tmp_path / "out").mkdir()
    return tmp_path / "out/a.txt"


def test_a_cut_download_is_retried(server, target):
    server.cuts = 2
    fetch(f"{server.url}/corpus.example/v1/a.txt", target, SHA)
    assert target.read_bytes() == DATA
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("name", "sha256", "cuts", "message"),
    [
        ("moved.txt", None, 0, "404"),
        ("a.txt", "0" * 64, 0, f"has SHA-256 {SHA}"),
        ("a.txt", None, 9, "cannot download"),
    ],
)
def test_a_failure_is_explained_and_leaves_nothing(server, target, name, sha256, cuts, message):
    server.cuts = cuts
    with pytest.raises(UserError, match=message):
        fetch(f"{server.url}/corpus.example/v1/{name}", target, sha256)
    assert not list(target.parent.iterdir())


@pytest.mark.parametrize("kind", ["root", "url"])
def test_a_mirror_is_a_folder_or_an_address(server, target, kind):
    fetch("https://corpus.example/v1/a.txt", target, SHA, str(getattr(server, kind)))
    assert target.read_bytes() == DATA
    with pytest.raises(UserError, match=r"corpus\.example/v1/b\.txt"):
        fetch("https://corpus.example/v1/b.txt", target, None, str(getattr(server, kind)))


def test_opus_members_are_found_by_extension(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name, text in {"README": "", "T.az-zh.ids": "1", "T.az-zh.zh": "好\n", "T.az-zh.az": "yaxşı\n"}.items():
            archive.writestr(name, text)
    assert read_columns(*opus.members(tmp_path / "a.zip", ["zh", "az"])) == [["好"], ["yaxşı"]]
    with pytest.raises(UserError, match=r"ends in \.zh_cn, but holds: README"):
        opus.members(tmp_path / "a.zip", ["az", "zh_cn"])


@pytest.fixture
def wheel(tmp_path):
    messages = {
        "az": {
            "Save": "Saxla",
            "label_title": "Başlıq",
            "<b>%(n)s</b> of": "<b>%(n)s</b> da",
            "Wiki": "Wiki",
            "Go": "Get",
        },
        "zh_Hans": {"Save": "保存", "label_title": "标题", "<b>%(n)s</b> of": "<b>%(n)s</b> 的"},
        "zh_Hant": {"Save": "儲存", "label_title": "標題", "Go": "去", "Other": "其他", "More": "更多"},
    }
    path = tmp_path / "app-1.0-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("app-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: app\nVersion: 1.0\n")
        archive.writestr("app-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        for locale, entries in messages.items():
            catalogue = polib.POFile()
            catalogue.metadata = {"Content-Type": "text/plain; charset=UTF-8"}
            catalogue.extend(polib.POEntry(msgid=key, msgstr=text) for key, text in entries.items())
            archive.writestr(f"app/locale/{locale}/LC_MESSAGES/app.mo", catalogue.to_binary())
    return path


def test_catalogues_pair_up_by_message_id(wheel):
    dropped = {}
    assert catalogues.read_pairs([wheel], ["az", "zh"], dropped) == [["Saxla", "Başlıq"], ["保存", "标题"]]
    assert catalogues.read_pairs([wheel], ["az", "en"], dropped) == [["Get", "Saxla"], ["Go", "Save"]]
    assert dropped == {"placeholders or markup": 1, "untranslated": 1}


def test_wheels_come_through_pip_and_are_checked(wheel, target, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(wheel.parent))
    with pytest.raises(UserError, match=r"app==1\.0 has SHA-256"):
        fetch_wheel("app==1.0", target, SHA)
    fetch_wheel("app==1.0", target, hashlib.sha256(wheel.read_bytes()).hexdigest())
    assert target.read_bytes() == wheel.read_bytes()
