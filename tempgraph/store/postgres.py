"""PostgreSQL URLs, as people write them for psql, on whichever driver is installed."""

import getpass
import os
from importlib.util import find_spec
from typing import Any

from sqlalchemy import URL

from tempgraph.errors import StoreError

_DRIVERS = ("psycopg", "psycopg2", "pg8000")
_SOCKET_FOLDERS = ("/var/run/postgresql", "/tmp")
_PG8000_OPTIONS = frozenset(
    "user password host port database unix_sock ssl_context application_name".split()
)
_SSL = {"disable": False, "allow": None, "prefer": None, "require": True}


def with_driver(url: URL) -> URL:
    driver = url.drivername.partition("+")[2] or next(filter(find_spec, _DRIVERS), None)
    if driver is None:
        raise StoreError("PostgreSQL needs a driver: pip install 'tempgraph[postgres]'")
    return url.set(drivername=f"postgresql+{driver}")


def adapt_to_pg8000(_: object, __: object, ___: object, options: dict[str, Any]) -> None:
    """Turn the options of libpq, on which the other drivers are built, into pg8000's."""
    options.setdefault("user", os.environ.get("PGUSER") or getpass.getuser())
    options.setdefault("password", os.environ.get("PGPASSWORD"))
    host = options.get("host", "")
    options["port"] = port = int(options.get("port", 5432))
    if host.startswith("/") or not host:
        sockets = [f"{folder}/.s.PGSQL.{port}" for folder in ([host] if host else _SOCKET_FOLDERS)]
        options.setdefault("unix_sock", next(filter(os.path.exists, sockets), sockets[0]))
    mode, authority = options.pop("sslmode", "prefer"), options.pop("sslrootcert", None)
    if mode in _SSL and not authority:
        options["ssl_context"] = _SSL[mode]
    else:
        import ssl

        options["ssl_context"] = ssl.create_default_context(cafile=authority)
        options["ssl_context"].check_hostname = mode not in ("verify-ca", "require")
    if unknown := options.keys() - _PG8000_OPTIONS:
        raise StoreError(f"pg8000 has no option {min(unknown)!r}; drop it, or install psycopg")
