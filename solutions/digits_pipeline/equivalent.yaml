- mutant: "build_pipeline: max_iter=1000 -> max_iter=1001"
  reason: The statement leaves max_iter to the student, and the solver converges long before either limit.
