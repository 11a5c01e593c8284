# The variances are 3², 1 and 1.
elongated:
  ratios: (9/11, 1/11, 1/11)
  dimension: 121/83
  meaning: E

spherical:
  ratios: (1/3, 1/3, 1/3)
  dimension: 3
  meaning: A

# The variances are 1 + 3², 1 and 1: nearly the spectrum of the elongated cloud, from quite another shape.
clusters:
  ratios: (10/12, 1/12, 1/12)
  dimension: 144/102
  meaning: C
