"""One file a command, each with `configure(parser)` and `run(arguments) -> exit code`."""
