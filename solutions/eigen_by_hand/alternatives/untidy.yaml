Student:Zoë O’Neil
given:
	trace:7
	determinant:	10   # 12 - 2
   polynomial: “λ² − 7λ + 10”
	eigenvalue 1: 5
	eigenvector 1: 3, 3
	eigenvalue 2: 2
	eigenvector 2: [-1,2]
personal:
  trace: -1
     determinant: -56
  polynomial: lambda**2 + lambda - 56
  eigenvalue_1: 7
  eigenvector_1: v1 = (1, 4)^T
  eigenvalue_2: -8
  eigenvector_2: (1, 1/4)
