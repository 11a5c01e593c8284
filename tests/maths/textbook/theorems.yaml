theorems:
  shifted:
    let: {A: matrix, v: vector, λ: scalar, c: scalar}
    given: {eigen: A v = λ v, nonzero: v ≠ 0}
    show: eigenvalue(A + c I, λ + c)
    uses: []
  inverted:
    let: {A: matrix, v: vector, λ: scalar}
    given: {regular: invertible(A), eigen: A v = λ v, nonzero: v ≠ 0}
    show: λ ≠ 0 and A^-1 v = (1/λ) v
    uses: []
  similar:
    let: {A: matrix, B: matrix, P: matrix, t: scalar}
    given: {regular: invertible(P), similar: B = P^-1 A P}
    show: det(B − t I) = det(A − t I)
    uses: []
  projector:
    let: {P: matrix, v: vector, λ: scalar}
    given: {idempotent: P² = P, eigen: P v = λ v, nonzero: v ≠ 0}
    show: λ = 0 or λ = 1
    uses: []
  lengths:
    let: {Q: matrix, x: vector}
    given: {orthogonal: Q^T Q = I}
    show: ‖Q x‖ = ‖x‖
    uses: []
  modulus:
    let: {Q: matrix, v: vector, λ: scalar}
    given: {orthogonal: Q^T Q = I, eigen: Q v = λ v, nonzero: v ≠ 0}
    show: "|λ| = 1"
    uses: [lengths]
  diagonalised:
    let: {A: matrix, P: matrix, D: matrix, k: natural}
    given: {regular: invertible(P), diagonal: A = P D P^-1}
    show: A^k = P D^k P^-1
    uses: []
  schwarz:
    let: {x: vector, y: vector}
    show: (x·y)² ≤ ‖x‖² ‖y‖²
    uses: []
  hat:
    let: {X: "matrix(m, n)", H: "matrix(m, m)"}
    given: {rank: invertible(X^T X), hat: H = X (X^T X)^-1 X^T}
    show: H H = H and tr H = n
    uses: []
  mean:
    let: {i: index(n), x_i: vector(d), m: vector(d), c: vector(d)}
    given: {mean: "m = (1/n) sum(i, x_i)"}
    show: sum(i, ‖x_i − m‖²) ≤ sum(i, ‖x_i − c‖²)
    uses: []
