"""Read typed text into terms whose shapes fit: `markup`, then `tokens`, then `parser`."""
