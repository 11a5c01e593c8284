"""Find checks that would not mean here what they mean under plain pytest, by watching the reference's run.

Student code runs in another process, so a check that patches, inspects or measures its own would pass wrong work.
`watch.ReferenceWatch` starts the watchers in the other modules. They change the process for good, which is safe
because the reference always runs in one that is thrown away.
"""
