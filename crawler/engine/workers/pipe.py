"""Framing for the messages between the main process and a worker process."""

import struct

HEADER = struct.Struct("<I")
HEARTBEAT_SECONDS = 1.0


def frame(message: bytes) -> bytes:
    """An empty message is a heartbeat."""
    return HEADER.pack(len(message)) + message
