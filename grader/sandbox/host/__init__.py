"""The judge's side of the sandbox: it starts children, limits them and calls into them."""
