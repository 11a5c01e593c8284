student: Emmy Example

given:
  trace: 7
  determinant: 10
  polynomial: λ^2 - 7λ + 10
  eigenvalue_1: 5
  eigenvector_1: (1, 1)
  eigenvalue_2: 2
  eigenvector_2: (1, -2)

# Under the built-in course's key, this name gives the rows (-7, 2) and (3, -2).
personal:
  trace: -9
  determinant: 8
  polynomial: λ^2 + 9λ + 8
  eigenvalue_1: -1
  eigenvector_1: (1, 3)
  eigenvalue_2: -8
  eigenvector_2: (2, -1)
