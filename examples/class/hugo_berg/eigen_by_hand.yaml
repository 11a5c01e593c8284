student: Hugo Berg

given:
  trace: 7
  determinant: 10
  polynomial:
  eigenvalue_1:
  eigenvector_1:
  eigenvalue_2:
  eigenvector_2:

personal:
  trace:
  determinant:
  polynomial:
  eigenvalue_1:
  eigenvector_1:
  eigenvalue_2:
  eigenvector_2:
