import pytest

from tests.diagnosis.broken_shop import RECORDED, bot_for
from tests.support.recording import Recording, replayed
from tests.support.rig import require_no_crash


@pytest.fixture
def recording():
    return Recording.load(RECORDED)


@pytest.fixture
def shop(recording, tmp_path, caplog):
    """The pipeline on the recorded shop."""
    with replayed(recording, tmp_path) as sandbox, bot_for(sandbox, tmp_path) as bot:
        yield bot
    require_no_crash(bot, caplog)
