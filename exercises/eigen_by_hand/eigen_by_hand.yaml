# Type each answer after its colon. `python eigengrade.py show eigen_by_hand` prints the statement.
# Your full name decides your personal matrix.
student:

# The matrix with the rows (4, 1) and (2, 3).
given:
  trace:
  determinant:
  polynomial:
  eigenvalue_1:
  eigenvector_1:
  eigenvalue_2:
  eigenvector_2:

# Your own matrix. Save your name above, and `python eigengrade.py show eigen_by_hand` prints it.
personal:
  trace:
  determinant:
  polynomial:
  eigenvalue_1:
  eigenvector_1:
  eigenvalue_2:
  eigenvector_2:
