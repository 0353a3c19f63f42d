"""What the command tells an operator."""

import subprocess
import sys
from importlib import metadata


def fludetector(home, *arguments):
    command = [sys.executable, "-m", "fludetector", *arguments]
    return subprocess.run(command, env={"FLUDETECTOR_HOME": str(home)}, capture_output=True, text=True)


def test_the_version_is_its_own_and_not_djangos(tmp_path):
    assert fludetector(tmp_path, "--version").stdout.strip() == metadata.version("fludetector")


def test_the_help_says_what_each_command_is_for_and_offers_none_that_wipes_the_site(tmp_path):
    words = " ".join(fludetector(tmp_path, "--help").stdout.split())
    assert "restore Loads a backup" in words
    assert "migrate Makes the database" in words
    assert "flush" not in words


def test_a_backup_before_migrating_points_to_the_earlier_release(tmp_path):
    refused = fludetector(tmp_path, "backup", tmp_path / "site.backup")
    assert refused.returncode == 1
    assert "make it with the earlier release" in refused.stderr
