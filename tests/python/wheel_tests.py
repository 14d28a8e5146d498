"""REPRISE_COLD=1 also installs the checkout and its git URL, which each build from nothing."""

import os
import subprocess
import unittest
import venv
from pathlib import Path

from support import InFolder

ROOT = Path(__file__).resolve().parents[2]


class Installing(InFolder):
    def setUp(self):
        super().setUp()
        venv.create(self.folder / "venv", system_site_packages=True, with_pip=True)

    def python(self, *arguments):
        environment = {name: text for name, text in os.environ.items() if name != "PYTHONPATH"}
        command = [self.folder / "venv/bin/python", *arguments]
        subprocess.run(command, env=environment, cwd=self.folder, check=True)

    def install(self, what):
        self.python("-m", "pip", "install", "-q", "--no-index", what)
        self.python("-c", "import reprise; reprise.Batch('paddles').reset()")
        self.assertTrue(list(self.folder.glob("venv/lib/*/site-packages/reprise/py.typed")))

    def test_a_wheel(self):
        build = f"--config-settings=build-dir={os.environ['REPRISE_BUILD']}"
        self.python("-m", "pip", "wheel", "-q", "--no-index", "--no-deps", build, ROOT)
        self.install(next(self.folder.glob("reprise-*.whl")))

    @unittest.skipUnless("REPRISE_COLD" in os.environ, "scripts/sweep runs it")
    def test_the_checkout(self):
        self.install(ROOT)

    @unittest.skipUnless("REPRISE_COLD" in os.environ, "scripts/sweep runs it")
    def test_a_git_url(self):
        self.install(f"git+{ROOT.as_uri()}")
