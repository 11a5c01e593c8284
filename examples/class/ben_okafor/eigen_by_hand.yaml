student: Ben Okafor

given:
  trace: 7
  determinant: 10
  polynomial: x^2 - 7x + 10
  eigenvalue_1: 2
  eigenvector_1: [-1, 2]
  eigenvalue_2: 5
  eigenvector_2: [1, 1]

personal:
  trace: -2
  determinant: -24
  polynomial: x^2 + 2x - 24
  eigenvalue_1: 4
  eigenvector_1: [1, 0]
  eigenvalue_2: -6
  eigenvector_2: [2, -5]
