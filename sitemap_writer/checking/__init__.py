"""Validate anyone's sitemap, index or feed."""

from sitemap_writer.checking.checker import Checker
from sitemap_writer.checking.files import Rules
from sitemap_writer.checking.findings import SEVERITIES, Finding

__all__ = ["SEVERITIES", "Checker", "Finding", "Rules"]
