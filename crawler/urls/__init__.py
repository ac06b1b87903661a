"""What a URL is, which site it belongs to and which patterns it matches. No I/O."""
