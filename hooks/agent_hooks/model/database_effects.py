"""A change to a database whose weight depends on which database that is."""

from __future__ import annotations

from .effects import Risk

# Where tools look for their database, the likeliest first.
ADDRESS_VARIABLES = (
    *("DATABASE_URL", "DIRECT_URL", "DATABASE_URI", "DB_URL", "POSTGRES_PRISMA_URL", "POSTGRES_URL", "MYSQL_URL"),
    *("TURSO_DATABASE_URL", "MONGODB_URI", "SQLALCHEMY_DATABASE_URI", "DB_HOST", "DATABASE_HOST", "PGHOST"),
)


class SchemaChange(Risk):
    """It breaks its rule unless the database is local. The target is the folder that the tool runs in."""

    kind = "schema"

    def __init__(self, folder: str, address: str, env_file: str, reads_only_dotenv: bool) -> None:
        super().__init__("db.reset", "it can drop tables or rows", folder)
        self.address = address  # a URL or a host, if the command gives one; it may hold a password
        self.env_file = env_file  # if the command names one
        self.reads_only_dotenv = reads_only_dotenv  # the tool does not let `.env.local` override `.env`
