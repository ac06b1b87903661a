"""The one exception that this package raises on purpose."""


class RobotsError(ValueError):
    """A robots.txt cannot be written as asked. The message names the cause and the fix."""
