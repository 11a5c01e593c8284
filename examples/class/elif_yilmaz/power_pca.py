import numpy as np


def power_iteration(A):
    x = np.random.random((len(A), 1))
    old = 0
    for step in range(1000):
        x = A.dot(x) / np.linalg.norm(A.dot(x))
        new = x.T.dot(A).dot(x).item()
        if abs(new - old) < 1e-10:
            print("converged after", step, "steps")
            break
        old = new
    return new, x


def power_pca(X, k):
    S = np.cov(X.T)
    columns, variances = [], []
    for _ in range(k):
        variance, x = power_iteration(S)
        S = S - variance * x.dot(x.T)
        columns.append(x)
        variances.append(variance)
    return np.hstack(columns).T, variances


def compare_with_eigh(X, components, variances):
    eigenvalues, eigenvectors = np.linalg.eigh(-np.cov(X.T))
    k = len(variances)
    error = np.abs(variances + eigenvalues[:k]) / -eigenvalues[:k]
    cosine = np.abs(components.dot(eigenvectors[:, :k]).diagonal()).min()
    return error.max(), np.sqrt(1 - min(cosine, 1) ** 2)


how_many = int(input("How many components? "))
print(power_pca(np.random.randn(50, 4) * [8, 4, 2, 1], how_many))
