# Three dimensions and very many points. Write ratios as (1/2, 1/3, 1/6), and the meaning as one letter from A to E.

# A stretch of 3
elongated:
  ratios:
  dimension:
  meaning:

spherical:
  ratios:
  dimension:
  meaning:

# A distance of 6
clusters:
  ratios:
  dimension:
  meaning:
