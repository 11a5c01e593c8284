"""No NumPy: a fixed 100 steps on lists, rounded to four decimals."""


def evolve(P, state, steps):
    x = list(state)
    for _ in range(steps):
        x = [sum(p * share for p, share in zip(row, x, strict=True)) for row in P]
    return x


def steady_state(P):
    n = len(P)
    return [round(share, 4) for share in evolve(P, [1 / n] * n, 100)]


def pagerank(links, damping):
    n = len(links)
    G = [[(1 - damping) / n] * n for _ in range(n)]
    for source in range(n):
        targets = [page for page in range(n) if links[page][source]] or range(n)
        for page in targets:
            G[page][source] += damping / len(targets)
    return steady_state(G)
