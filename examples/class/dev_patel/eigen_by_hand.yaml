student: Dev Patel

given:
  trace: 4 + 3 = 7
  determinant: 12 - 2 = 10
  polynomial: t^2 - 7t + 10
  eigenvalue_1: 5
  eigenvector_1: (0.707, 0.707)
  eigenvalue_2: 2
  eigenvector_2: (0.447, -0.894)

personal:
  trace: -6
  determinant: -7
  polynomial: t^2 + 6t - 7
  eigenvalue_1: 1
  eigenvector_1: (2, -1)
  eigenvalue_2: -7
  eigenvector_2: (2, 3)
