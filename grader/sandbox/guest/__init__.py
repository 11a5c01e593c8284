"""The student's side of the sandbox: the zygote, the fork server and the child."""
