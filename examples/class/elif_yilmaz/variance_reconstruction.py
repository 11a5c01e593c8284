import matplotlib.pyplot as plt
import numpy as np

heights = np.loadtxt("heights_and_weights.txt")
print("loaded", heights.shape)


def projected_variance(X, direction):
    scores = (X - X.mean(axis=0)).dot(direction) / np.sqrt(direction.dot(direction))
    return scores.dot(scores) / (len(scores) - 1)


def reconstruction_error(X, direction):
    return np.trace(np.cov(X.T)) - projected_variance(X, direction)


def best_line(X):
    eigenvalues, eigenvectors = np.linalg.eigh(np.cov(X.T))
    print("eigenvalues:", eigenvalues)
    return X.mean(axis=0), eigenvectors[:, -1]


points = np.random.multivariate_normal([0, 0], [[3, 1], [1, 1]], 200)
angles = np.linspace(0, np.pi, 60)
plt.plot(angles, [projected_variance(points, np.array([np.cos(t), np.sin(t)])) for t in angles])
plt.title("Variance against the angle")
plt.show()
