"""What the author of a check uses: `expect`, figures and fixtures."""
