import pytest

from atomizer.restating.cutting import restate_cut
from atomizer.turns.quotes import only_place_of
from registry.records.turn import Turn
from registry.records.vocabulary import AtomClass

# The quotes are in brackets. "-" is a piece that must stay RAW.
CUTS = """
[Never push to main] [and always run the tests.] = Never push to main. | Always run the tests.
Never [push to main] or [delete branches] = Never push to main. | Never delete branches.
[Never push to main] and [delete branches] = Never push to main. | -
[Never push to main], and [keep PRs small] = Never push to main. | Keep PRs small.
Don't [use var], [commit secrets], [push to main] = Do not use var. | - | -
Never [use var], [commit secrets], and [push to main] = Never use var. | - | -
[Don't mock the db], [use a fake] = Do not mock the db. | Use a fake.
Avoid [global state] and [long functions] = Avoid global state. | -
[In CI, run the tests] and [build the docs] = In CI, run the tests. | In CI, build the docs.
Before merging [run the tests] and [build the docs] = Before merging run the tests. | -
[Run the tests] and [build the docs before merging] = - | Build the docs before merging.
[Never push] or [merge unless I ask] = Never push unless I ask. | Never merge unless I ask.
Never [push] or [merge to main] = - | Never merge to main.
Tests must [be fast] and [run offline] = Tests must be fast. | Tests must run offline.
[Use tabs] and [single quotes] = Use tabs. | Use single quotes.
[Use pnpm] and [keep PRs small] = Use pnpm. | Keep PRs small.
[Use tabs] and [no semicolons] = Use tabs. | No semicolons.
[Use tabs instead of spaces] and [commas] = Use tabs instead of spaces. | Commas.
Do not use [mocks] or [stubs] = Do not use mocks. | Do not use stubs.
[Never use tabs] and [indent with spaces] = Never use tabs. | -
不要[改数据库]或者[删除日志] = 不要改数据库。 | 不要删除日志。
[不要用npm]，[用pnpm] = 不要用npm。 | 用pnpm。
[别改数据库]，顺便[加个测试] = 别改数据库。 | 加个测试。
发布前，[跑测试]并[更新日志] = 发布前，跑测试。 | 发布前，更新日志。
"""


@pytest.mark.parametrize("line", CUTS.strip().splitlines())
def test_a_piece_keeps_what_governed_it_or_has_no_text(line):
    marked, wanted = line.split(" = ")
    turn = Turn(text=marked.replace("[", "").replace("]", ""), key="k", source="s")
    cuts = [only_place_of(part.split("]")[0], turn.text, "it") for part in marked.split("[")[1:]]
    texts = [restate_cut(turn, cut, cuts, AtomClass.CONSTRAINT) or "-" for cut in cuts]
    assert " | ".join(texts) == wanted
