"""Find checks that would not mean here what they mean under plain pytest."""
