import json
import shutil

import numpy as np
import pytest

from graftmt.errors import UserError
from graftmt.model.folder import Model


@pytest.fixture
def folder(parent_folder, tmp_path):
    return shutil.copytree(parent_folder, tmp_path / "model")


def edit(file, change):
    fields = json.loads(file.read_bytes())
    change(fields)
    file.write_text(json.dumps(fields))


def test_a_folder_opens_whole(parent, folder):
    loaded = Model.load(folder)
    assert (loaded.shape, loaded.source, loaded.target, loaded.usual) == (
        parent.shape,
        parent.source,
        parent.target,
        parent.usual,
    )
    np.testing.assert_equal(loaded.weights, parent.weights)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "model.json").unlink(), "is not a model folder"),
        (lambda folder: (folder / "weights.safetensors").write_bytes(b"cut"), "is damaged"),
        (lambda folder: (folder / "target.spm").unlink(), "is damaged"),
        (
            lambda folder: edit(folder / "source.json", lambda x: x["pieces"].reverse()),
            "source vocabulary is not the one",
        ),
        (lambda folder: edit(folder / "model.json", lambda x: x.update(format=99)), "upgrade graftmt"),
    ],
)
def test_damage_is_named(folder, damage, message):
    damage(folder)
    with pytest.raises(UserError, match=message):
        Model.load(folder)
