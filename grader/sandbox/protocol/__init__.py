"""What both sides of the sandbox share: the messages, and values as plain data."""
