"""The built-in course teaches every part, and the figures in its small examples are what NumPy gets."""

import re
import runpy

import numpy as np
import pytest
from harness import REPOSITORY
from numpy.linalg import eigh, eigvalsh, matrix_power, norm, svd

from grader.course.loading import load_course
from grader.course.model import WORKED
from grader.course.parts import PartKind, parts
from grader.course.pictures import illustrations
from grader.course.worked import worked_solution

COURSE = load_course(REPOSITORY)
CLOUD = np.array([[3, 1], [1, 3], [0, 0], [-1, -3], [-3, -1]])
DIAGONAL = np.array([1, 1]) / np.sqrt(2)


@pytest.mark.parametrize("exercise", COURSE.exercises.values(), ids=COURSE.exercises)
def test_every_part_has_hints_and_is_solved_and_every_statement_has_a_picture(exercise):
    asked, worked = parts(exercise), (exercise.solution_folder / WORKED).read_text("utf-8")
    whole = worked_solution(exercise)
    if ".py" in exercise.reference():  # no helper or constant is left out
        code = exercise.reference()[".py"].read_text("utf-8")
        assert [line for line in re.findall(r"(?m)^(?:def |[A-Z][A-Z_, ]* = ).*", code) if line not in whole] == []
    assert not re.search(r"(?m)^# .*\n```", whole)  # such a comment is about the next section
    assert {part for part, hints in exercise.hints.items() if len(hints) >= 2} == set(asked)
    for part in asked.values():
        shown = f"The question `{part.name}`" if part.kind is PartKind.QUESTION else f"::: {part.name}\n"
        assert shown in worked or f"::: {exercise.id}.py" in worked or part.name == "student"
    assert "```" not in worked  # code comes from the reference, so that it can't go stale
    assert re.search("(?m)^#+ A small example$", exercise.statement)
    (picture,) = illustrations(exercise)
    assert len(picture.alt) > 60 and len(picture.data) < 6000 and b"prefers-color-scheme" in picture.data


def written(value, decimals=3):
    """A number, vector or matrix as a statement writes it."""
    value = np.round(np.real_if_close(value), decimals) + 0  # the newest NumPy gives all eigenvalues as complex
    if value.ndim == 2:
        rows = r" \\ ".join(" & ".join(map(written, row)) for row in value)
        return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"
    return f"({listed(value)})" if value.ndim else f"{value:g}"


def listed(values, decimals=3):
    return ", ".join(written(each, decimals) for each in values)


def eigen_by_hand(_):
    A, v, w = np.array([[1, 6], [1, 0]]), np.array([3, 1]), np.array([2, -1])
    low, high = np.sort(np.linalg.eigvals(A))
    assert np.allclose(A @ v, high * v) and np.allclose(A @ w, low * w)
    assert not runpy.run_path(REPOSITORY / "exercises/eigen_by_hand/personal.py")["is_instructive"](*A.flat)
    yield from (written(A), f"trace is {np.trace(A)} ", f"= {written(np.linalg.det(A))}$")
    yield rf"(\lambda - {written(high)})(\lambda + {written(-low)})"
    yield from (f"Av = {written(A @ v)}", f"Aw = {written(A @ w)}", f"turned to {written(A @ [0, 1])}")


def matrix_powers(code):
    A = np.array([[2, -1], [0, 1]])
    trace, determinant = code["trace_and_determinant"](values := code["spectrum_of_power"](A, 1))
    yield from (
        written(A),
        "are {} and {}".format(*map(written, values)),
        f"trace, {trace:g},",
        f"determinant, {determinant:g}.",
    )
    yield ", ".join(f"${written(matrix_power(A, k) @ [3, 2])}$" for k in (1, 2, 3))


def markov_chains(code):
    P = np.array([[0.8, 0.4], [0.2, 0.6]])
    steady = code["steady_state"](P)
    yield "that ({:.0f}/3, {:.0f}/3)".format(*3 * steady).replace("(", "$(")
    yield listed(steady[0] - code["evolve"](P, np.array([0, 1]), steps)[0] for steps in range(3))
    yield f"each {written(min(np.linalg.eigvals(P)))} times"


def spectral_theorem(code):
    Q, Lambda = code["spectral_decomposition"](A := np.array([[3, 2], [2, 0]]))
    yield from (written(A), written(Q * np.sign(Q[0]) * np.sqrt(5)), written(Lambda))


def svd_from_eigen(code):
    A = np.array([[2, 2], [-1, 1]])
    U, s, _ = code["thin_svd"](A)
    yield from (written(A), written(A.T @ A), "are {:g} and {:g}".format(*s**2), "{:.2f} and {:.2f}".format(*s))
    yield from (f"u_{i} = {written(abs(u))}" for i, u in enumerate(U.T, 1))
    yield rf"rank is {code['rank'](A)}, and $\kappa = {written(code['condition_number'](A))}$"


def image_compression(code):
    image = np.array([[4, 2], [2, 4]])
    first = code["low_rank"](image, 1)
    yield f"{written(image)} = {written(first)} + {written(image - first)}"
    yield "weights {:g} and {:g}".format(*svd(image).S)
    yield from (f"}} = {written(code['error'](image, 1))}$", f"= {written(code['energy'](image, 1))}$ of the energy")
    yield f"{written(4 * code['storage']((2, 2), 1))} numbers for 4"


def variance_reconstruction(code):
    variance, error = code["projected_variance"], code["reconstruction_error"]
    yield from (*map(written, CLOUD), f"add up to {np.sum(CLOUD**2)}")
    yield f"= {written(variance(CLOUD, [1, 0]))}$, and the error is {written(error(CLOUD, [1, 0]))} too"
    yield f"reconstructed as ${written(CLOUD[1] @ DIAGONAL * DIAGONAL)}$"
    yield f"variance is {written(variance(CLOUD, DIAGONAL))} and the error {written(error(CLOUD, DIAGONAL))}"


def pca_from_scratch(code):
    X = CLOUD + np.array([4, 2])
    components, variances = code["pca_by_covariance"](X, 2)
    scores = code["project"](X, components[:1])
    yield from (*map(written, X), written(CLOUD.T @ CLOUD), written(np.cov(X.T)))
    yield from ("variances are {:g} and {:g}".format(*variances), f"^2 = {written(svd(CLOUD).S[0] ** 2)}$")
    yield f"= {abs(scores[0, 0]):.2f}$"
    yield f"which is ${written(code['reconstruct'](scores, components[:1], X.mean(axis=0))[0])}$"


def correlation_pca(code):
    X = np.array([[1, 2, 3], [100, 300, 200], [7, 7, 7]]).T
    R, scores = code["correlation_matrix"](X), code["principal_scores"](X, 1)[:, 0]
    yield from (*map(written, X.T), f"Z = {written(code['standardise'](X))}", f"R = {written(R)}")
    yield "are {:g}, {:g} and {:g}".format(*code["sorted_eigenpairs"](R)[0])
    yield f"scores are ${written(scores * np.sign(scores[1]) * np.sqrt(2))}"


def lagrange_components(_):
    S, turned = np.cov(CLOUD.T), np.array([0.8, 0.6])
    low, high = eigvalsh(S)
    yield from (written(S), f"w = {written(S @ [1, 0])}$", f"variance to {written(turned @ S @ turned)}.")
    yield from (rf"\alpha = {written(high)}$", f"with the variance {written(low)},", f"covariance {written(S[0, 1])}.")


def three_clouds(code):
    ratios = code["variance_ratios"](np.array([[4, 0], [-4, 0], [0, 3], [0, -3]]))
    yield "shares {:g} and {:g}".format(*ratios)
    yield "({:g} + {:g}) = {:.2f}$".format(*ratios**2, code["effective_dimension"](ratios))


def power_pca(_):
    A = np.array([[2, 1], [1, 2]])
    for step in range(4):
        x = matrix_power(A, step) @ [1, 0]
        yield f"| {step} | {written(x)} | {written(x @ A @ x / (x @ x))} |"
    low, high = eigvalsh(A)
    yield from (written(A), rf"\lambda_1 = {written(high)}$", f"eigenvalue, {written(low)}.")
    yield f"subtracts {written(high * DIAGONAL[0] ** 2)} from"


def digits_pipeline(_):
    values, feature = np.array([2.2, 1, 0.6, 0.2]), np.array([1, 2, 3, 10])
    shares = values.cumsum() / values.sum()
    yield from (f"shares are {listed(shares[:3])} and 1", f"takes {np.sum(shares < 0.9) + 1} components")
    yield from (f"mean {feature[:3].mean():g} from", f"value {10 - feature[:3].mean():g} away")
    yield f"mean {feature.mean():g}, and finds it only {10 - feature.mean():g} away"


def choosing_components(code):
    values, errors = np.array([13, 6, 3, 2, 1]), np.array([[9, 7], [3, 5], [4, 6]])
    yield f"{listed(values.cumsum()[:4] / values.sum())} and 1."
    yield f"To keep 80% takes $k = {code['k_by_variance'](values, 0.8)}$"
    yield "heights are {:g} and {:g}".format(*code["scree_line"](values, 3))
    yield f"above it, so $k = {code['k_by_scree'](values, 3)}$"
    yield from map(written, errors)
    yield "means are {:g}, {:g} and {:g}, so $k = {}$".format(*errors.mean(axis=1), errors.mean(axis=1).argmin() + 1)


def kl_transform(code):
    images = np.array([[[3, 1], [1, 3]], [[2, 2], [2, 2]], [[1, 3], [3, 1]]])
    noisy, K = np.array([[[4, 1], [1, 2]]]), code["covariance_kernel"](images)
    basis, variances = code["eigenimages"](K, 1)
    basis *= np.sign(basis[0, 0, 0])
    assert np.allclose(code["denoise"](noisy, images, 1), images[0])
    yield from (*map(written, [*images, *noisy, *basis]), f"/ 2 = {written(K[0, 0, 0, 1])}$")
    yield f"coefficients, {written(variances[0])},"
    yield f"0) / 2 = {written(code['forward'](noisy, basis, images.mean(axis=0))[0, 0])}$"


def pca_pitfalls(_):
    broken = runpy.run_path(REPOSITORY / "exercises/pca_pitfalls/pca_pitfalls.py")["first_component"]
    X = np.array([[0, -1], [0, 0], [0, 1]])
    moved = X + np.array([10, 0])
    yield from (f"only along ${written(abs(broken(X)))}$", f"answers ${written(abs(broken(moved)))}$")
    yield "squares {} and {}, where the variances are {:g} and {:g}".format(*sum(moved**2), *moved.var(0, ddof=1))


def own_dataset(_):
    mean = np.nanmean([1, np.nan, 3])
    deviation = np.std([1, mean, 3])
    yield from (f"training mean, {mean:g}.", f"(8 - {mean:g}) / {deviation:.3f} = {(8 - mean) / deviation:.2f}$")
    yield f"filled with {np.nanmean([1, np.nan, 3, 8]):g},"
    accuracies = np.array([[0.96, 0.92], [0.94, 0.92]])
    yield from (*map(written, accuracies), f"result is ${written(accuracies.mean(axis=1))}$")


def pca_report(code):
    full, reduced = np.array([0.9, 0.7, 0.8]), np.array([0.88, 0.66, 0.77])
    yield from ("{:.2f}, {:.2f} and {:.2f}".format(*each) for each in (full, reduced))
    yield "${:.2f}$, ${:.2f}$ and ${:.2f}$".format(*reduced - full)
    yield "mean ${:.2f}$ and a spread of only {:.2f}.".format(*code["paired_gap"](reduced, full))


def matvec_challenge(_):
    A = np.array([[2, 1, 0], [1, 2, 1], [0, 1, 2]])
    product, (values, vectors) = A @ [1, 0, 0], eigh(A[:2, :2])
    yield from (written(A), f"is {written(eigvalsh(A)[-1])}:", f"Av = {written(product)}", f"T = {written(A[:2, :2])}")
    yield f"= {written(product @ A @ product / norm(product) ** 2)}$"
    yield f"${written([*vectors[:, -1] / vectors[0, -1], 0])}$, and gives {written(values[-1])}."


def test_the_figures_in_the_reports_model_answers():
    exercise = COURSE.exercises["pca_report"]
    code = runpy.run_path(exercise.reference()[".py"])
    data = runpy.run_path(exercise.folder / "pca_report_data.py")

    def measured(name, *ks):
        X, y = data[name]()
        table = code["accuracy_by_k"](X, y, ks, data["splits"](len(X)))
        return code["variance_shares"](X)[: ks[0]].sum(), table.mean(axis=0), code["paired_gap"](*table.T[[0, -1]])

    (share, accuracy, gap), (blind_share, blind, _) = measured("sensors", 3, 20), measured("gauges", 2, 11, 12)
    figures = [
        f"they hold {share:.0%} of the variance",
        f"at about {accuracy[0]:.2f}",
        "difference is {:.3f}, with a spread of {:.3f}".format(*gap),
        f"2 components hold {blind_share:.0%}",
        "coin: {:.3f}. Even 11 of the 12 get only {:.3f}, while all 12 get {:.3f}".format(*blind),
    ]
    answers = worked_solution(exercise).replace("\n> ", " ")
    assert [figure for figure in figures if figure not in answers] == []


# The other two challenges' examples are recomputed with their pars.
RECOMPUTED = [name for name in COURSE.exercises if name not in ("denoise_challenge", "ratings_challenge")]
WITHOUT_CODE = ("lagrange_components", "digits_pipeline", "own_dataset")  # the last two would import scikit-learn


@pytest.mark.parametrize("name", RECOMPUTED)
def test_the_small_example_is_right(name):
    exercise = COURSE.exercises[name]
    example = " ".join(re.search(r"(?s)A small example\n(.*?)\n#", exercise.statement)[1].split())
    code = {} if name in WITHOUT_CODE else runpy.run_path(exercise.reference()[".py"])
    figures = list(globals()[name](code))
    assert figures and [figure for figure in figures if figure not in example] == []
