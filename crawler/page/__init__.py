"""What a response says about itself: pure functions of bytes and headers."""
