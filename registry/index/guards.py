"""Reading guards from the index. This runs before every tool call, so it imports little."""

from registry.index.database import Index


def guard_rows(index: Index) -> list[tuple[str, int, str, str, str, str, str, str]]:
    sql = "SELECT id, rule, text, project, pattern, action, line, events FROM guards ORDER BY rowid"
    return index.rows(sql)
