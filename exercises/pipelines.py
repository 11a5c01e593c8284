"""Checks that a scikit-learn pipeline has the steps that a statement names."""

from sklearn.pipeline import Pipeline

from grader import expect

# These choose how a result is computed, and not what it is.
FREE = {"solver", "svd_solver", "max_iter", "random_state", "n_jobs", "verbose", "keep_empty_features"}
# Defaults as other versions of scikit-learn spell them.
ALSO_DEFAULT = {"C": (1,), "alpha": (1,), "penalty": ("l2",), "l1_ratio": (None, 0), "multi_class": ("auto",)}


def steps_of(pipeline):
    """The estimators of a pipeline, without the steps that are switched off."""
    expect.instance(pipeline, Pipeline, "The result")
    return [step for _, step in pipeline.steps if step is not None and not isinstance(step, str)]


def is_fitted(step):
    return hasattr(step, "n_features_in_")


def expect_steps(pipeline, models):
    """The steps are unfitted, and of the classes and with the settings of these estimators."""
    steps = steps_of(pipeline)
    order = ", ".join(type(model).__name__ for model in models)
    expect.that(len(steps) == len(models), f"The steps must be {order}.", observed=len(steps))
    for number, (step, model) in enumerate(zip(steps, models, strict=True), start=1):
        expect.instance(step, type(model), f"Step {number}")
    expect.that(not any(map(is_fitted, steps)), "The pipeline must not be fitted yet.", observed="fitted")
    for step, model in zip(steps, models, strict=True):
        _expect_settings(step, model)


def _expect_settings(step, model):
    kind, found, wanted = type(model).__name__, step.get_params(), model.get_params()
    expect.that(found.keys() == wanted.keys(), f"Use {kind} itself, and not a relative.", observed="relative")
    for name in sorted(wanted.keys() - FREE):
        value = found[name]
        kept = value in (wanted[name], *ALSO_DEFAULT.get(name, ())) or str(value) == str(wanted[name])  # NaN too
        if name == "n_components":
            expect.that(kept, "The PCA must keep as many components as were asked for.", observed="other count")
        expect.that(kept, f"Leave `{name}` of {kind} at its default.", observed=name)
