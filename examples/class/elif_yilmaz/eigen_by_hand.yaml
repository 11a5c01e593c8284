student: Elif Yılmaz

given:
  trace: 7
  determinant: 10
  polynomial: lambda^2 - 7 lambda + 10
  eigenvalue_1: 5
  eigenvector_1: (1, 1)
  eigenvalue_2: 2
  eigenvector_2: (-1, 2)

personal:
  trace: 4
  determinant: -32
  polynomial: lambda^2 - 4 lambda - 32
  eigenvalue_1: 8
  eigenvector_1: (7, 5)
  eigenvalue_2: -4
  eigenvector_2: (1, -1)
