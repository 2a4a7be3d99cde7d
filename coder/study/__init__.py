"""Tables, migrations, reads and writes: the only package with SQL."""

from coder.study.study import Study

__all__ = ["Study"]
