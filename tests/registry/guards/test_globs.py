import random

import pytest

from registry.guards.matching import Pattern, ToolCall, matches
from tests.support import git, repository, write


@pytest.fixture
def shop(home):
    repository(home / "my 商店")
    return home / "my 商店"


def stops(glob, cwd, path=None, command=None):
    call = ToolCall(command, (str(path),) if path else (), str(cwd))
    return matches(Pattern.checked(path=glob), call)


@pytest.mark.parametrize(
    ("glob", "path", "expected"),
    [
        ("migrations/**", "migrations/a/1.sql", True),
        ("migrations/**", "docs/migrations/1.md", False),
        ("migrations/", "db/migrations/1.sql", True),
        ("/migrations", "migrations/1.sql", True),
        ("./migrations", "db/migrations/1.sql", False),
        ("*.lock", "web/yarn.lock", True),
        ("*.lock", "../other/yarn.lock", False),
        ("docs/*.md", "docs/old/a.md", False),
        ("src/*.{ts,tsx}", "src/a.tsx", True),
        ("app/[id]/**", "app/[id]/page.tsx", True),
        ("文档/**", "src/../文档/说 明.md", True),
        ("~/.ssh/**", "../.ssh/config", True),
        ("/etc/**", "/etc/hosts", True),
        ("/etc/**", "web/etc/hosts", False),
    ],
)
def test_a_glob_is_read_from_the_root(shop, glob, path, expected):
    assert stops(glob, shop, path) is expected
    assert stops(glob, shop / "sub" / "folder", shop / path) is expected


@pytest.mark.parametrize("name", ["\0", "\ud800"])
def test_an_impossible_name_is_no_match(shop, name):
    assert not stops("db/**", shop, f"db/{name}")


def test_globs_agree_with_git(shop):
    rng = random.Random(0)
    paths = ["/".join(rng.choices(["a", "b", "a.md"], k=rng.randint(1, 4))) for _ in range(40)]
    for _ in range(40):
        parts = rng.choices(["a", "b", "*", "**", "?.md", "[ab]"], k=rng.randrange(3))
        glob = "/".join([*parts, rng.choice(["a", "*.md", "*"])])
        write(shop / ".gitignore", glob)
        ignored = git(shop, "check-ignore", *paths, check=False).split()
        assert [path for path in paths if stops(glob, shop, path)] == ignored, glob


def test_the_root_is_found_through_links_and_in_worktrees(shop, home):
    git(shop, "-c", "user.name=a", "-c", "user.email=a@b", "commit", "--allow-empty", "-m", "a")
    git(shop, "worktree", "add", "trees/fix")
    (home / "link").symlink_to(shop)
    repository(home / "other")
    assert stops("db/**", home / "link", shop / "db/1.sql")
    assert stops("db/**", shop, home / "link/db/1.sql")
    assert stops("db/**", shop, "trees/fix/db/1.sql")
    assert stops("db/**", shop / "trees/fix", "db/1.sql")
    assert not stops("db/**", shop, home / "other/db/1.sql")


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("echo x > db/1.sql", True),
        ("cat >> 'db/1.sql' <<EOF\nx\nEOF", True),
        ("{ a; b; } &> db/$name.sql", True),
        pytest.param(f"cat > db/1.sql <<E\n{'f(x);' * 9000}\nE", True, id="too long to read"),
        ("cat > db/1.sql <<'EOF'\nnever closed", True),
        ("cd db && echo x > 1.sql", True),
        ("(cd /tmp); echo x > db/1.sql", True),
        ("a | sudo tee -a db/1.sql", True),
        ("sed -i.bak s/a/b/ db/1.sql", True),
        ("sed -i '' s/a/b/ db/1.sql other.sql", True),
        ("sed -i -e s/a/b/ -e /db/d other.sql", False),
        ("touch db/2.sql", True),
        ("rm -rf db", True),
        ("mv db/1.sql /tmp", True),
        ("cp /tmp/1.sql db/", True),
        ("apply_patch <<'E'\n*** Begin Patch\n*** Update File: db/1.sql\n*** End Patch\nE", True),
        ("cat db/1.sql > /tmp/x 2>&1", False),
        ("sort < db/1.sql > out", False),
        ("cp db/1.sql /tmp", False),
        ("sed -n 1p db/1.sql", False),
        ("echo 'a > db/1.sql'", False),
        ("[[ a > db/1.sql ]]", False),
        ("cd /tmp && echo x > db/1.sql", False),
        ("cd $(mktemp -d) && echo x > db/1.sql", False),
        ("echo x > $TMP/db/1.sql", False),
        ("cat > notes <<'E'\n*** Update File: db/1.sql\nE", False),
    ],
)
def test_only_writing_from_a_shell_is_a_match(shop, command, expected):
    assert stops("db/**", shop, command=command) is expected
