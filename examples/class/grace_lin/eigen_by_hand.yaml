student: Grace Lin

given:
	trace: 7
	determinant: 10
	polynomial: L^2 - 7L + 10
	eigenvalue_1: 5
	eigenvector_1: (2, 1)
	eigenvalue_2: 2
	eigenvector_2: (1, -1)

personal:
	trace: 3
	determinant: -4
	polynomial: L^2 - 3L - 4
	eigenvalue_1: 4
	eigenvector_1: (1, -1
	eigenvalue_2: -1
	eigenvector_2: (7, -2)
