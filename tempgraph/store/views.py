"""The views, which are made anew whenever the format changes."""

from sqlalchemy import Connection

from tempgraph.store.entailed import LETTERS, NO_RELATION, TENTHS

_STARTS_BEFORE = ("BEFORE", "IBEFORE", "ENDED_BY", "INCLUDES", "OVERLAPS", "STARTS_BEFORE")
_STARTS_AFTER = ("AFTER", "IAFTER", "ENDS", "IS_INCLUDED", "OVERLAPPED_BY", "STARTS_AFTER")


def _entailed_links() -> str:
    letter = "substr(a.relations, b.position + 1, 1)"

    def is_one_of(relations: tuple[str, ...]) -> str:
        return f"lower({letter}) IN {tuple(LETTERS[name] for name in relations)}"

    names = " ".join(f"WHEN '{code}' THEN '{name}'" for name, code in LETTERS.items())
    tenths = " ".join(f"WHEN '{code}' THEN {number / 10}" for number, code in enumerate(TENTHS))
    return f"""CREATE VIEW entailed_links AS
SELECT a.document, a.id AS source, CASE lower({letter}) {names} END AS relation, b.id AS target,
  CAST(CASE substr(a.confidences, b.position + 1, 1) {tenths} END AS FLOAT) AS confidence,
  {is_one_of(_STARTS_BEFORE)} AS starts_before,
  {is_one_of(_STARTS_AFTER)} AS starts_after,
  {letter} <> lower({letter}) AS overlap
FROM intervals AS a JOIN intervals AS b ON b.document = a.document
WHERE {letter} NOT IN ('', '{NO_RELATION}')"""


def create_views(connection: Connection) -> None:
    connection.exec_driver_sql(_entailed_links())


def drop_views(connection: Connection) -> None:
    connection.exec_driver_sql("DROP VIEW IF EXISTS entailed_links")
