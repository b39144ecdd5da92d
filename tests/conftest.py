import functools
import os
import threading
from dataclasses import replace
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

# Tests run side by side, and OpenMP's waiting threads would starve one another.
os.environ["OMP_NUM_THREADS"] = "1"
os.environ.pop("GRAFTMT_MIRROR", None)

import hypothesis
import numpy as np
import pytest
import torch
import toy

from graftmt.model.transformer import Transformer
from graftmt.training.batches import Batches
from graftmt.training.loop import Trainer
from graftmt.training.settings import Training
from graftmt.training.tokens import Sentences
from graftmt.training.translation import Translation
from graftmt.transfer.grafting import fresh_model

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
hypothesis.settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and not torch.cuda.is_available():
        pytest.skip("no CUDA device")


@pytest.fixture(scope="session")
def parent():
    """A model that has learnt to translate the toy language es into en."""
    sides = toy.parallel(2000, "es", "en")
    model = fresh_model(toy.SHAPE, *toy.vocabularies(sides, ["es", "en"]), seed=0)
    network = Transformer(model.shape, model.weights)
    encoded = [
        Sentences.of(words.encode(lines)) for words, lines in zip((model.source, model.target), sides, strict=True)
    ]
    settings = Training(steps=400, learning_rate=0.01, batch_tokens=256)
    batches = Batches(encoded, [np.arange(2000)], settings.batch_tokens, 0, toy.CPU)
    Trainer(Translation(network, batches, settings), settings, 0).run(dict)
    return replace(model, weights=network.weights(), usual={"tokens": 32, "sentences": 1})


@pytest.fixture(scope="session")
def parent_folder(parent, tmp_path_factory):
    folder = tmp_path_factory.mktemp("parent")
    parent.save(folder)
    return folder


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def copyfile(self, source, output):
        self.server.requests.append(self.path)
        self.server.cuts -= 1
        output.write(source.read(3 if self.server.cuts >= 0 else -1))


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves `server.root` on loopback. The first `server.cuts` answers break off."""
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    root = tmp_path / "served"
    root.mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=root)) as server:
        server.root, server.url, server.cuts, server.requests = root, f"http://127.0.0.1:{server.server_port}", 0, []
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        yield server
        server.shutdown()
