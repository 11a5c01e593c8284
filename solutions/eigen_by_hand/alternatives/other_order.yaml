student: EXAMPLE,  Émmy
given:
  trace: 4 + 3 = 7
  determinant: 4*3 - 1*2
  polynomial: (x - 2)(x - 5) = 0
  eigenvalue_1: 2.0
  eigenvector_1: [-0.45, 0.89]
  eigenvalue_2: (7 + sqrt(9))/2
  eigenvector_2: [1, 1]/√2
personal:
  trace: −9
  determinant: "8"
  polynomial: (-7 - t)(-2 - t) - 6
  eigenvalue_1: λ = -8
  eigenvector_1: (1; -0,5)
  eigenvalue_2: -1,0
  eigenvector_2:
    - -1/3
    - -1
