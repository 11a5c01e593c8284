"""One run of `grade`, from its plan to the output folder."""
