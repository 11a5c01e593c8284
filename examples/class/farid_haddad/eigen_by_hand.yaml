student: Farid Haddad

given:
  trace: 7
  determinant: 10
  polynomial: x^2 - 7x + 10
  eigenvalue_1: 5
  eigenvector_1: (1, 1)
  eigenvalue_2: 2
  eigenvector_2: (1, -2)

personal:
  trace: 7
  determinant: 10
  polynomial: x^2 - 7x + 10
  eigenvalue_1: 5
  eigenvector_1: (1, 1)
  eigenvalue_2: 2
  eigenvector_2: (1, -2)
