"""Prints pip constraints: each dependency at the lowest version that pyproject.toml allows."""

import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
extras = [line for lines in project["optional-dependencies"].values() for line in lines]
for requirement in map(Requirement, project["dependencies"] + extras):
    bounds = [each.version for each in requirement.specifier if each.operator == ">="]
    if not bounds:
        sys.exit(f"pyproject.toml: give {requirement.name} a lower bound.")
    print(f"{requirement.name}=={bounds[0]}")
