# Eigengrade with the built-in course and the newest libraries.
# On macOS and Windows, `grade` prepares an image for your own course and versions instead. See docs/off-linux.md.
FROM python:3.13-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends git libseccomp2 \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml README.md /source/
COPY grader /source/grader
COPY docs/proofs.md /source/docs/
COPY reports /source/reports
COPY exercises /source/exercises
COPY solutions /source/solutions

# Without Landlock, student code runs as another user, and must not be able to read the built-in course.
RUN python -m pip install --no-cache-dir /source \
    && rm -rf /source \
    && chmod 700 "$(python -c 'import grader; print(grader.__path__[0])')/builtin"

WORKDIR /work
ENTRYPOINT ["eigengrade"]
