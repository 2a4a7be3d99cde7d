"""Which model coder a model coder was reconciled into, and how an imported one read."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for name in ("reconciled_into", "description"):
        op.add_column("coder", sa.Column(name, sa.String(), nullable=False, server_default=""))
