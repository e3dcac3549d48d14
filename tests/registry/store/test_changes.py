import pytest

from registry.store import changes
from registry.store.git import Git
from tests.support import git, write


@pytest.mark.parametrize("names", ["sha1", "sha256"])
def test_with_no_older_commit_every_file_is_an_addition(home, names):
    git(home, "init", "-q", f"--object-format={names}")
    git(home, "add", write(home / "a/b.md", "text"))
    git(home, "commit", "-qm", "Start")
    head, blob = git(home, "rev-parse", "HEAD", "HEAD:a/b.md").split()
    added = changes.Change("a/b.md", None, blob, changes.PLAIN)
    assert changes.between(Git(home / ".git"), None, head) == [added]
