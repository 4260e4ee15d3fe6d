"""The build backend of the checkout's top folder: setuptools, run in clients/python."""

import os
from pathlib import Path

from setuptools.build_meta import build_editable, build_wheel, get_requires_for_build_editable, get_requires_for_build_wheel

__all__ = ["build_editable", "build_wheel", "get_requires_for_build_editable", "get_requires_for_build_wheel"]

os.chdir(Path(__file__).resolve().parents[1])
