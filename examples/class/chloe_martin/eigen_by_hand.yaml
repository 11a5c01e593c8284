student: Chloé Martin

given:
  trace: 7
  determinant: 10
  polynomial: (λ − 5)(λ − 2)
  eigenvalue_1: 5
  eigenvector_1: (1; 1)/√2
  eigenvalue_2: 2
  eigenvector_2: (0,5; -1)

personal:
  trace: 8
  determinant: -33
  polynomial: λ² − 8λ − 33
  eigenvalue_1: 11
  eigenvector_1: (-0,25; 1)
  eigenvalue_2: -3
  eigenvector_2: (1,5; 1)
