import pytest

from bot.store.database import Store
from tests.support.sandbox import VirtualClock


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.postgres)])
def url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/muster.db"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def clock():
    return VirtualClock()


@pytest.fixture
def rung():
    return []


@pytest.fixture
def store(url, clock, rung):
    store = Store(url, clock, rung.append)
    store.migrate()
    yield store
    store.close()
