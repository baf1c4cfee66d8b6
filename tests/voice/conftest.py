import pytest

from tests.openai_server import OpenAIServer, transcript


@pytest.fixture
def server(home):
    with OpenAIServer() as server:
        server.script(transcript("Rappelle-moi demain d'appeler le dentiste."))
        server.settings = {"provider": "openai", "base_url": server.url}
        home.configure(transcription=server.settings, costs={"prices": {"whisper-1": {"minute": 6}}})
        yield server
