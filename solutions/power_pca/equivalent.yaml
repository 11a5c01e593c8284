- mutant: "top level: STEPS = 50 -> STEPS = 51"
  reason: Any number of steps that reaches the stated accuracy is right.
