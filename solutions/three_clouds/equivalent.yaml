- mutant: "two_clusters: spherical_cloud(n, len(centre), seed) + np.repeat([centre, -centre], n // 2, axis=0) -> spherical_cloud(n, len(centre), seed) - np.repeat([centre, -centre], n // 2, axis=0)"
  reason: The two clusters change places, and their order is free.
