"""Scripts that remake the files which the repository shows."""
