"""Runs student code in other processes, and lets only plain data come back. It knows nothing of exercises.

The judge's side:  launch, nursery, process, startup, remote, objects, proxies, lending, incidents,
                   program, probe
What to confine:   installation, readable, syscalls
Both sides:        channel, messages, requests, wire, frames, changes, operations, seeding
The student's side: origin, server, rehearsal, confine, libraries, child, importing, borrowing, describing, forbidden

A fork server holds the libraries and never sees a check or a submission. Each child confines itself and only
then receives code. From that moment everything that it sends is hostile input.
"""
