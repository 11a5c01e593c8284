student: Ana Pop

given:
  trace: 7
  determinant: 10
  polynomial: λ^2 - 7λ + 10
  eigenvalue_1: 5
  eigenvector_1: (1, 1)
  eigenvalue_2: 2
  eigenvector_2: (1, -2)

personal:
  trace: -3
  determinant: -28
  polynomial: λ^2 + 3λ - 28
  eigenvalue_1: 4
  eigenvector_1: (1, -1)
  eigenvalue_2: -7
  eigenvector_2: (5, 6)
