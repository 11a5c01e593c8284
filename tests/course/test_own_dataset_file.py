"""The table that a student hands in for own_dataset is read as a spreadsheet saved it, or refused with the cause."""

import importlib

import numpy as np
import pytest
from harness import REPOSITORY

VALUES = np.random.default_rng(0).normal(0, 2000, (60, 16)).round(2)
HEADER = [*(f"x{index}" for index in range(16)), "kind (target)"]
LABELS = ["secret rosé", "secret white"] * 30
EUROPEAN = str.maketrans(",.", ".,")


@pytest.fixture
def read(monkeypatch):
    monkeypatch.syspath_prepend(REPOSITORY / "exercises" / "own_dataset")
    return importlib.import_module("own_dataset_table").read_table


def sheet(spell="{:.2f}".format, delimiter=",", cells=None, values=VALUES, labels=LABELS):
    """The table as text. `cells` replaces some, by (line, column) counted from 0."""
    rows = [list(HEADER), *([*map(spell, row), label] for row, label in zip(values, labels, strict=False))]
    for (line, column), text in (cells or {}).items():
        rows[line][column] = text
    return "".join(delimiter.join(row) + "\n" for row in rows)


SAME_TABLE = {
    "plain": sheet(),
    "tabs": sheet(delimiter="\t"),
    "decimal commas": sheet(lambda value: f"{value:.2f}".replace(".", ","), ";"),
    "quoted decimal commas": sheet(lambda value: f'"{value:.2f}"'.replace(".", ",")),
    "thousands": sheet('"{:,.2f}"'.format),
    "European thousands": sheet(lambda value: f"{value:,.2f} €".translate(EUROPEAN), ";"),
    "spaces and true minus signs": sheet(lambda value: f"{value:,.2f}".replace(",", "\u202f").replace("-", "−")),
    "accounting": sheet(lambda value: f"(${-value})" if value < 0 else f"${value}"),
    "rupees": sheet("₹ {:.2f}".format),
    "kronor": sheet(lambda value: f"{value:.2f} kr".translate(EUROPEAN), ";"),
    "reais": sheet(lambda value: f"{'-' * int(value < 0)}R$ {abs(value):,.2f}".translate(EUROPEAN), ";"),
    "percentages": sheet(lambda value: f"{value * 100:.0f}%"),
    "scientific": sheet("{:.8E}".format),
    "titles": "sep=,\nMy data, 2024\nTarget,kind\n,,,\n" + sheet(),
    "blank rows and a repeated header": sheet().replace("\n", "\n\n,,\n" + ",".join(HEADER) + "\n", 20),
    "units and a footnote": sheet().replace("\n", "\n" + "kg," * 16 + "name\n", 1) + "Source: a survey\n",
    "a total": sheet() + "Total" + ",1" * 16 + "\n",
    "an index and a text column": "".join(
        f'{index or ""},"Pop, A\nno. {index}",{line}' for index, line in enumerate(sheet().splitlines(keepends=True))
    ),
    "labels spelt unevenly": sheet(cells={(3, 16): " Secret  rose\u0301."}),
    "a row without a target": sheet() + "1," * 16 + "NA\n",
}


@pytest.mark.parametrize("name", SAME_TABLE)
def test_every_way_of_saving_gives_the_same_table(read, name):
    table = read(SAME_TABLE[name])
    np.testing.assert_allclose(table.X, VALUES)
    assert table.y.tolist() == [0, 1] * 30


def test_gaps_become_nan(read):
    table = read(sheet(cells={(1, 0): "", (2, 0): "n/a", (3, 5): "#DIV/0!", (4, 6): "?"}))
    assert np.argwhere(np.isnan(table.X)).tolist() == [[0, 0], [1, 0], [2, 5], [3, 6]]
    assert "Empty cells: 4." in table.summary


@pytest.mark.parametrize("error", ["Err:502", "#¡DIV/0!", "#¿NOMBRE?", "#ДЕЛ/0!"])
def test_a_formula_error_is_a_gap_in_any_language(read, error):
    assert np.argwhere(np.isnan(read(sheet(cells={(3, 5): error})).X)).tolist() == [[2, 5]]


@pytest.mark.parametrize(("mark", "delimiter"), [(",", ";"), (".", "\t")])
def test_three_decimals_throughout_are_decimals(read, mark, delimiter):
    values = (np.abs(VALUES) / 7 % 9 + 1).round(3)
    table = read(sheet(lambda value: f"{value:.3f}".replace(".", mark), delimiter, values=values))
    np.testing.assert_allclose(table.X, values)


def test_other_columns_settle_what_a_mark_means(read):
    doubtful = {(line, 0): f"{line}.500" for line in range(1, 61)}
    assert read(sheet(delimiter=";", cells=doubtful)).X[0, 0] == 1.5
    assert read(sheet(lambda value: f"{value:.2f}".translate(EUROPEAN), ";", doubtful)).X[0, 0] == 1500


def test_a_continuous_target_is_split_at_its_median(read):
    assert read(sheet(labels=[f"{index}.5" for index in range(60)])).y.tolist() == [0] * 30 + [1] * 30


def column(index, text):
    return {(line, index): text for line in range(1, 61)}


REFUSED = {
    "header with a target": sheet(cells={(0, 16): "kind"}),
    "Columns A, Q are each marked": sheet(cells={(0, 0): "Target"}),
    "49 rows": sheet(values=VALUES[:49]),
    "14 numeric features.*column A, C": sheet(cells=column(0, "secret") | column(2, "0.1")),
    "two classes": sheet(labels=["secret"] * 55 + ["rare"] * 5),
    "line 8, column C, is not a number": sheet(cells={(7, 2): "secret"}),
    "line 8, column C, has another decimal mark": sheet(delimiter=";", cells={(7, 2): "1,5"}),
    "column A.*decimals or thousands": sheet("{:,.0f}".format, ";"),
    "Line 8 has more cells": sheet(cells={(7, 2): "1,5"}),
    "Line 8 can't be read": sheet(cells={(7, 2): '"secret'}),
    "larger than 2 MB": sheet() * 300,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_the_cause_and_shows_no_data(read, cause):
    with pytest.raises(AssertionError, match=cause) as refusal:
        read(REFUSED[cause])
    assert "secret" not in str(refusal.value)
