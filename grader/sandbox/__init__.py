"""Runs student code in other processes, and lets only plain data come back. It knows nothing of exercises.

The judge's side:  launch, process, remote, proxies, program, readable, probe
Both sides:        channel, messages, wire, frames, seeding
The student's side: server, confine, syscalls, libraries, child, importing, forbidden

A fork server imports the libraries and never sees a check or a submission. Each child confines itself and only
then receives code. From that moment everything that it sends is hostile input.
"""
