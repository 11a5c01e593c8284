"""What a class's records show: statistics, similar work and rankings."""
