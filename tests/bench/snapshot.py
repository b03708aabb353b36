"""Writing and using a snapshot of a real tree, against a plain run."""

from broken import show
from measure import once


def main(program, scratch, tree):
    check, saved = [program, "--no-config", "--offline", "-j2", tree], scratch / "saved"
    once([*check, "--write-snapshot", saved])
    show({"plain": check, "--write-snapshot": [*check, "--write-snapshot", scratch / "again"],
          "--since": [*check, "--since", saved], "--against": [*check, "--against", saved]},
         "plain")
    print(f"the snapshot has {saved.stat().st_size / 1e6:.2f} MB")
