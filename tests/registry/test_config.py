import pytest

from registry.config import load_settings
from registry.errors import BadInput
from registry.files import registry_folder
from tests.support import write


def test_the_environment_wins_over_the_file(home, monkeypatch):
    write(home / ".config/atoms/config.toml", "\ufefflapse_days = 3\n[lock]\ntimeout = 5\n")
    monkeypatch.setenv("ATOMS_LAPSE_DAYS", "7")
    assert (load_settings().lapse_days, load_settings().lock_timeout) == (7, 5)


@pytest.mark.parametrize("encoding", ["utf-16", "gb18030"])
def test_the_file_is_read_as_an_editor_saved_it(home, encoding):
    file = write(home / ".config/atoms/config.toml", "")
    file.write_bytes('card = "代码评审"\r\n'.encode(encoding))
    assert load_settings().card == "代码评审"


@pytest.mark.parametrize("text", ["lapse_days = -1", "lapse_days = 'soon'", "lapse_days = ["])
def test_a_bad_setting_names_its_file(home, text):
    write(home / ".config/atoms/config.toml", text)
    with pytest.raises(BadInput, match=r"config\.toml"):
        load_settings()


def test_where_the_registry_is(home, monkeypatch):
    assert registry_folder() == home / ".atoms"
    monkeypatch.setenv("ATOMS_REGISTRY", "~/other")
    assert registry_folder() == home / "other"
    assert registry_folder("here") == home / "here"
