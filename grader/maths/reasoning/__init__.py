"""What one step of a proof may do."""
