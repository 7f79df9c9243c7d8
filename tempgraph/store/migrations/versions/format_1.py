"""The first format. A new store is made in the newest, so nothing leads here."""

revision = "1"
down_revision = None
