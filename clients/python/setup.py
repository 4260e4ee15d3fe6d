"""Builds the package with the gridstar program in it."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from setuptools import setup
from setuptools.command.build_py import build_py

CHECKOUT = Path(__file__).resolve().parents[2]
PROGRAM = "./cmd/gridstar"
LICENSE_NAME = re.compile(r"(licen[cs]e|copying|notice)[^.]*(\.md|\.txt)?", re.IGNORECASE)


def go(*arguments: str) -> str:
    """Runs Go in the checkout, for a static program on this machine, and returns its output."""
    environment = {**os.environ, "CGO_ENABLED": "0", "GOOS": "", "GOARCH": ""}
    try:
        return subprocess.check_output(["go", *arguments], cwd=CHECKOUT, env=environment, text=True).strip()
    except (OSError, subprocess.CalledProcessError) as error:
        raise SystemExit(
            f"gridstar needs Go 1.21 or later on PATH, from https://go.dev/dl; a wheel needs none: {error}"
        ) from None


def licenses() -> dict[Path, Path]:
    """Returns the licences of all that is linked into the program, by their place in the package."""
    files = {Path("licenses/go/LICENSE"): Path(go("env", "GOROOT"), "LICENSE"), Path("LICENSE"): CHECKOUT / "LICENSE"}
    modules = go("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", PROGRAM)
    for line in set(modules.splitlines()):
        module, folder = line.split(" ", 1)
        for file in [*Path(folder).glob("*"), *Path(folder).glob("*/*")]:
            if file.is_file() and LICENSE_NAME.fullmatch(file.name):
                files[Path("licenses", module, file.relative_to(folder))] = file
    return files


class BuildWithProgram(build_py):
    """Adds the program and its licences to the Python files."""

    def run(self) -> None:
        super().run()
        package = Path("src" if self.editable_mode else self.build_lib, "gridstar").resolve()
        if (CHECKOUT / "go.mod").exists():
            flags = f"-ldflags=-s -w -X main.release={manifest.findtext('version')}"
            go("build", "-trimpath", "-buildvcs=false", flags, "-o", str(package / "bin" / "gridstar"), PROGRAM)
            files = licenses()
        else:  # a release archive
            held = [CHECKOUT / "bin" / "gridstar", CHECKOUT / "LICENSE", *(CHECKOUT / "licenses").rglob("*")]
            files = {file.relative_to(CHECKOUT): file for file in held if file.is_file()}
        for name, source in files.items():
            (package / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, package / name)
        (package / "bin" / "gridstar").chmod(0o755)


manifest = ElementTree.parse(CHECKOUT / "package.xml")

# A build outside the checkout leaves nothing there, and takes nothing from an earlier one.
with tempfile.TemporaryDirectory() as scratch:
    setup(
        name="gridstar",
        version=manifest.findtext("version"),
        license=manifest.findtext("license"),
        description="A global path planner: an occupancy grid and a goal in, a safe path out.",
        python_requires=">=3.8",
        install_requires=["numpy"],
        packages=["gridstar"],
        package_dir={"": "src"},
        package_data={"gridstar": ["py.typed"]},
        cmdclass={"build_py": BuildWithProgram},
        options={
            "build": {"build_base": scratch},
            "egg_info": {"egg_base": scratch},
            "bdist_wheel": {"plat_name": sysconfig.get_platform()},
        },
    )
