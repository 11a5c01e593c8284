"""The leaderboards of challenges: live while an assignment is open, and on fresh inputs once it has closed."""
