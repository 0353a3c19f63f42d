"""What the command says of itself."""

import subprocess
import sys
from importlib import metadata


def printed(tmp_path, option):
    command = [sys.executable, "-m", "fludetector", option]
    environment = {"FLUDETECTOR_HOME": str(tmp_path)}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout


def test_the_version_is_its_own_and_not_djangos(tmp_path):
    assert printed(tmp_path, "--version").strip() == metadata.version("fludetector")


def test_the_help_says_what_each_command_is_for_and_offers_none_that_wipes_the_site(tmp_path):
    words = " ".join(printed(tmp_path, "--help").split())
    assert "restore Loads a backup" in words
    assert "migrate Makes the database" in words
    assert "flush" not in words
