elongated:
  ratios: [0.82, 0.09, 0.09]
  dimension: 1.45
  meaning: e
spherical:
  ratios: 0.33, 0.33, 0.33
  dimension: 3.06
  meaning: "A"
clusters:
  ratios: (0,833; 0,083; 0,083)
  dimension: 1,41
  meaning: (C)
